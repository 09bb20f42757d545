import { useEffect, useState } from "preact/hooks";
import { accountDialog, show } from "../account/signing";
import { call, problemOf } from "../device/client";
import { status } from "../device/queries";
import type { ProblemDetails } from "../generated/device";
import { t } from "../shell/language";
import { links, moveOn, place } from "../shell/navigation";
import { protectStorage } from "../shell/offline";
import { profileDialog } from "../shell/ProfileDialog";
import { Notice, ProblemNotice, Waiting } from "../ui/Notice";
import { SignInButton } from "./ShareDialog";

const RETRY_MS = 2_000;
/** The token leaves the address at once. Here it outlasts a reload with no signal, and signing in. */
const KEY = "share-link";

export function LinkScreen({ token: given }: { token?: string }) {
  const [token, setToken] = useState(given ?? localStorage.getItem(KEY) ?? "");
  const [problem, setProblem] = useState<ProblemDetails>();
  useEffect(() => {
    if (!given) return;
    localStorage.setItem(KEY, given);
    setToken(given);
    moveOn(links.link);
  }, [given]);
  useEffect(
    () => () => {
      if (place.value[0] !== "sign-in") localStorage.removeItem(KEY);
    },
    [],
  );

  const role = status.value?.profile.me?.role ?? "guest";
  const hasReturned = problem?.code === "finish_first" && Boolean(status.value?.profile.me);
  const [attempt, setAttempt] = useState(0);
  useEffect(() => void (hasReturned && setAttempt(attempt + 1)), [hasReturned]);
  useEffect(() => {
    let shown = true;
    let retry: ReturnType<typeof setTimeout>;
    const redeem = async () => {
      try {
        const { resource_id, is_new_guest } = await call("redeem_link", { token });
        if (!shown) return;
        protectStorage();
        moveOn(links.route(resource_id));
        if (is_new_guest) profileDialog.value = "welcome";
      } catch (error) {
        if (!shown) return;
        const problem = problemOf(error);
        setProblem(problem);
        if (["offline", "worker_restarted", "identity_changed"].includes(problem.code))
          retry = setTimeout(redeem, RETRY_MS);
      }
    };
    setProblem(undefined);
    void redeem();
    return () => {
      shown = false;
      clearTimeout(retry);
    };
  }, [token, role, attempt]); // Signing in, or a recovery key, can make a refused link work.

  const finish = () => {
    // Finishing clears storage and starts the page again, which then finds the link in the address.
    history.replaceState(null, "", `${links.link}/${token}`);
    accountDialog.value = "finish";
  };

  return (
    <main class="page narrow">
      <h1>{t("link.opening_title")}</h1>
      {!problem && <Waiting>{t("link.opening")}</Waiting>}
      {problem?.code === "offline" ? (
        <Notice>{t("link.offline")}</Notice>
      ) : (
        <ProblemNotice problem={problem} />
      )}
      {problem && (
        <div class="buttons">
          {problem.code === "outside_organisation" && role === "guest" && <SignInButton />}
          {problem.code === "finish_first" && (
            <>
              <button type="button" onClick={show("recover")}>
                {t("recover.title")}
              </button>
              <button type="button" onClick={finish}>
                {t("finish.title")}
              </button>
            </>
          )}
          <a class="button" href={links.home}>
            {t("home.back")}
          </a>
        </div>
      )}
    </main>
  );
}
