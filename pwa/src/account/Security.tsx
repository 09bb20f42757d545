import { useEffect, useState } from "preact/hooks";
import { call } from "../device/client";
import type { Session } from "../generated/device";
import { t } from "../shell/language";
import { moment } from "../shell/units";
import { Dialog } from "../ui/Dialog";
import { ProblemNotice, Waiting } from "../ui/Notice";
import { toast } from "../ui/toasts";
import { useAction } from "../ui/useAction";
import { Field, Form } from "./forms";
import { close, me, show } from "./signing";

export function SessionsDialog() {
  const [sessions, setSessions] = useState<Session[]>();
  const action = useAction();
  const list = () => call("list_sessions", {});
  useEffect(() => void action.run(list, setSessions), []);
  const end = (session_id: string) =>
    action.run(() => call("end_session", { session_id }).then(list), setSessions);
  return (
    <Dialog title={t("sessions.title")} onClose={close}>
      <ProblemNotice problem={action.problem} />
      {!sessions && action.busy && <Waiting>{t("loading")}</Waiting>}
      <ul class="stack">
        {sessions?.map(({ id, browser, system, created_at, current }) => (
          <li key={id} class="row">
            <div class="grow" id={`session-${id}`}>
              <strong>{[browser, system].filter(Boolean).join(", ") || t("sessions.unknown")}</strong>
              <p class="quiet small">{t("sessions.since", { time: moment(created_at) })}</p>
            </div>
            {current ? (
              <span class="badge shared">{t("sessions.this")}</span>
            ) : (
              <button
                type="button"
                aria-describedby={`session-${id}`}
                disabled={action.busy}
                onClick={() => end(id)}
              >
                {t("sessions.end")}
              </button>
            )}
          </li>
        ))}
      </ul>
      <div class="actions">
        <button type="button" onClick={show("finish-everywhere")}>
          {t("sessions.everywhere")}
        </button>
      </div>
    </Dialog>
  );
}

export function PasswordDialog() {
  const submit = async ({ password, current }: Record<string, string>) => {
    await call("set_password", { write: { password, current: current || null } });
    toast(t("password.done"));
    close();
  };
  return (
    <Dialog title={t("password.label")} onClose={close}>
      <Form action={useAction()} yes={t("profile.save")} submit={submit}>
        <p>{t("password.text")}</p>
        {me.value?.has_password && (
          <Field
            label={t("password.current")}
            name="current"
            secret
            autocomplete="current-password"
            required={false}
          />
        )}
        <Field label={t("password.new")} name="password" secret autocomplete="new-password" />
      </Form>
    </Dialog>
  );
}
