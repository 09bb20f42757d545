/** Pages that the server renders send people here to sign in, and get them back. */
import { useEffect, useState } from "preact/hooks";
import { call } from "../device/client";
import { status } from "../device/queries";
import { online } from "../device/signal";
import { t } from "../shell/language";
import { moveOn } from "../shell/navigation";
import { profileDialog } from "../shell/ProfileDialog";
import { Waiting } from "../ui/Notice";
import { complain } from "../ui/toasts";
import { Page } from "./LinkPages";
import { accountDialog, askToSignIn, me, signingIn } from "./signing";

const ROLES = {
  admin: ["admin"],
  moderation: ["admin", "moderator"],
  voting: ["admin", "moderator", "member"],
};

/** Anyone can write such a link, so it leads only to these pages of this site. */
function destination(encoded: string): [string, keyof typeof ROLES] {
  const back = new URLSearchParams(`back=${encoded}`).get("back") ?? "";
  const area = back.match(/^\/(admin|moderation|map|contributions)(?:[/?#]|$)/)?.[1];
  return [area ? back : "/map", area === "admin" || area === "moderation" ? area : "voting"];
}

export function Door({ encoded }: { encoded: string }) {
  const [back, kind] = destination(encoded);
  // What the device remembers may be a session that has ended.
  const [hasLooked, setHasLooked] = useState(false);
  useEffect(
    () =>
      void call("catch_up", {})
        .then(() => call("status", {}))
        .then((latest) => {
          status.value = latest;
          setHasLooked(true);
          if (!latest.profile.me?.email) askToSignIn();
        }, complain),
    [],
  );
  const { role = "", email } = me.value ?? {};
  const fits = ROLES[kind].includes(role);
  // A sign-in can be followed by questions about the name and local drafts.
  const isAsked = signingIn.value || profileDialog.value || accountDialog.value;
  const enters = hasLooked && fits && online.value && !isAsked;
  useEffect(() => void (enters && moveOn(back)), [enters]);
  return (
    <Page title={t("sign_in.title")}>
      {!hasLooked || fits ? (
        <Waiting>{t("loading")}</Waiting>
      ) : (
        <>
          <p>
            {email && t("sign_in.done", { email })} {t(`sign_in.${kind}`)}
          </p>
          <div class="actions">
            <a class="button" href={back}>
              {t("cancel")}
            </a>
            <button type="button" class="primary" onClick={askToSignIn}>
              {t("sign_in.title")}
            </button>
          </div>
        </>
      )}
    </Page>
  );
}
