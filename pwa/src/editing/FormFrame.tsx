/** What every form has: word of locks and newer versions above it; where the work is, and the way out, below. */
import { Check, RefreshCw, Send, Smartphone } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { call } from "../device/client";
import { status, useQuery } from "../device/queries";
import { online } from "../device/signal";
import type { FormState } from "../generated/device";
import { explainFor, isHindered } from "../outbox/explainFor";
import { sendOne } from "../outbox/sending";
import { SaveRescueButton } from "../rescue/RescueButtons";
import { explain, t } from "../shell/language";
import { links, moveOn } from "../shell/navigation";
import { Notice } from "../ui/Notice";
import { confirm } from "../ui/questions";
import { toast } from "../ui/toasts";
import { useAction } from "../ui/useAction";
import type { Session } from "./session";
import { endSession } from "./useSession";

interface Props {
  session: Session;
  local: boolean;
  heading: string;
  children: ComponentChildren;
}

export function FormFrame({ session, local, heading, children }: Props) {
  const { id, route_id, station_id } = session.form;
  const state = useQuery("form_state", { form_id: id }).data;
  const action = useAction();
  const failure = session.failure.value && (status.value?.storage_failure ?? session.failure.value);
  const isBlank = () => Boolean(state?.is_blank) && session.keeping.value === "untouched";
  const leave = () => moveOn(links.view(route_id, session.removed.value || isBlank() ? null : station_id));
  useLeaving(session, state);

  const settle = async () => {
    await session.settle();
    if (session.failure.value) await session.change({});
  };
  const keep = () =>
    action.run(settle, () => {
      if (session.failure.value) return;
      if (session.keeping.value !== "untouched") toast(t("form.kept"));
      leave();
    });
  const send = () =>
    action.run(
      async () => {
        await settle();
        const result = await sendOne(id);
        return result === "sent" && (await call("form_state", { form_id: id })).unsent ? "more" : result;
      },
      async (result) => {
        if (result === "sent") leave();
        if (result !== "compare") return;
        await endSession(session);
        moveOn(links.compare(id));
      },
    );
  const getChanges = async () => {
    const question = { title: t("get.title"), text: t("get.text"), yes: t("get.yes"), destroys: true };
    await session.settle();
    if ((await call("form_state", { form_id: id })).unsent && !(await confirm(question))) return;
    session.replaceWith(await call("get_changes", { form_id: id }));
  };

  const canSend =
    !local &&
    state?.obstacle?.code !== "access_lost" &&
    !isHindered(state?.obstacle) &&
    (online.value || failure || action.busy);
  return (
    <section class="panel form" aria-label={heading}>
      <div class="panel-body">
        <h2 class="eyebrow">{heading}</h2>
        <div class="form-news">
          {state && <News state={state} getChanges={() => action.run(getChanges)} />}
        </div>
        {children}
      </div>
      <footer class="panel-footer">
        {failure && (
          <Notice tone="bad" action={<SaveRescueButton />}>
            <strong>{t("form.not_kept")}</strong> {explain(failure)}{" "}
            {t(local ? "form.rescue_local" : "form.rescue")}
          </Notice>
        )}
        {action.problem && <Notice tone="bad">{explainFor(session.content.value, action.problem)}</Notice>}
        {!failure && <Whereabouts session={session} unsent={state?.unsent} local={local} />}
        <div class="actions">
          <button
            type="button"
            class={canSend || isBlank() ? undefined : "primary"}
            disabled={action.busy}
            onClick={keep}
          >
            {t(isBlank() ? "cancel" : !canSend ? "form.done" : state?.unsent ? "form.later" : "close")}
          </button>
          {canSend && (
            <button
              type="button"
              class="primary"
              disabled={action.busy || !state || isBlank()}
              onClick={send}
            >
              <Send />
              {t(failure ? "form.send_now" : "send")}
            </button>
          )}
        </div>
      </footer>
    </section>
  );
}

function Whereabouts({ session, unsent, local }: { session: Session; unsent?: boolean; local: boolean }) {
  const keeping = session.keeping.value;
  const [Icon, text] =
    keeping === "writing"
      ? [Smartphone, t("form.keeping")]
      : unsent || (local && keeping === "kept")
        ? [Check, t("form.kept")]
        : [undefined, t("form.untouched")];
  return (
    <p class={`whereabouts ${keeping}`}>
      {Icon && <Icon />}
      {text}
    </p>
  );
}

function News({ state, getChanges }: { state: FormState; getChanges(): void }) {
  const { lock_lost_to: taker, outdated_by: author, obstacle } = state;
  return (
    <>
      {taker !== null && !author && (
        <Notice tone="warning">{taker ? t("form.taken", { name: taker }) : t("form.lapsed")}</Notice>
      )}
      {author && (
        <Notice
          tone="warning"
          action={
            <button type="button" onClick={getChanges}>
              <RefreshCw />
              {t("get.button")}
            </button>
          }
        >
          {t(taker === author.name ? "form.taken_and_saved" : "form.outdated", { name: author.name })}
        </Notice>
      )}
      {obstacle?.code === "editing_paused" && <Notice tone="warning">{explain(obstacle)}</Notice>}
      {obstacle &&
        ["access_lost", "station_removed", "not_your_station", "under_review", "route_published"].includes(
          obstacle.code,
        ) && (
          <Notice tone="warning">
            {explain(obstacle)} {t("form.stays")}
          </Notice>
        )}
    </>
  );
}

/** A closing window cannot wait for Python, so the page itself gives the lock back. */
function useLeaving(session: Session, state?: FormState): void {
  const [url, key] = state?.lock ?? [];
  useEffect(() => {
    const warn = (event: Event) => (session.busy || session.failure.value) && event.preventDefault();
    const release = () =>
      url &&
      key &&
      fetch(url, { method: "DELETE", headers: { "X-Poi-Lock": key }, keepalive: true }).catch(() => {});
    addEventListener("beforeunload", warn);
    addEventListener("pagehide", release);
    return () => {
      removeEventListener("beforeunload", warn);
      removeEventListener("pagehide", release);
    };
  }, [session, url, key]);
}
