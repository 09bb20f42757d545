import { useState } from "preact/hooks";
import { call } from "../device/client";
import { status } from "../device/queries";
import { language, t } from "../shell/language";
import { place } from "../shell/navigation";
import { Dialog } from "../ui/Dialog";
import { Notice, ProblemNotice } from "../ui/Notice";
import { useAction } from "../ui/useAction";
import { EmailField, Field, Form, GuestNote, InvitationField } from "./forms";
import { close, enter, show } from "./signing";

interface Sent {
  email: string;
  minutes: number;
}

/** There is nothing to go back to there, unless an invitation waits for this very sign-in. */
const isOnLinkPage = () => ["sign-in", "recover"].includes(place.value[0]) && !history.state?.waits;

async function requestMail(email: string): Promise<Sent> {
  const request = {
    email,
    return_to: location.hash.match(/^#\/(sign-in|recover)/) ? "/" : `/${location.hash}`,
    language: language.value,
  };
  return { email, ...(await call("request_mail", { request })) };
}

export function SignInDialog() {
  const [wantsPassword, setWantsPassword] = useState(false);
  const [sent, setSent] = useState<Sent>();
  const hasMail = status.value?.profile.config?.mail ?? true;
  const byMail = hasMail && !wantsPassword;
  return (
    <Dialog key={`${byMail} ${Boolean(sent)}`} title={t("sign_in.title")} onClose={close}>
      {!hasMail && <Notice>{t("sign_in.no_mail")}</Notice>}
      {sent ? (
        <CodeStep sent={sent} back={() => setSent(undefined)} />
      ) : (
        <>
          {byMail ? <MailStep onSent={setSent} /> : <PasswordStep />}
          <div class="other-ways">
            <button type="button" class="plain" onClick={show("recover")}>
              {t("recover.title")}
            </button>
            {hasMail && (
              <button type="button" class="plain" onClick={() => setWantsPassword(byMail)}>
                {t(byMail ? "sign_in.by_password" : "sign_in.by_mail")}
              </button>
            )}
          </div>
        </>
      )}
    </Dialog>
  );
}

function MailStep({ onSent }: { onSent(sent: Sent): void }) {
  const isClosed = status.value?.profile.config?.policy.open_registration === false;
  return (
    <Form
      action={useAction()}
      yes={t("sign_in.send")}
      submit={({ email }) => requestMail(email.trim()).then(onSent)}
    >
      <p>{t(isClosed ? "sign_in.text_closed" : "sign_in.text")}</p>
      <EmailField />
      <GuestNote />
    </Form>
  );
}

function CodeStep({ sent: { email, minutes }, back }: { sent: Sent; back(): void }) {
  const [action, resending] = [useAction(), useAction()];
  const [resent, setResent] = useState(false);
  const submit = ({ code, invitation_code = null }: Record<string, string | null>) =>
    enter(() => call("sign_in", { proof: { token: null, email, code, invitation_code } }), isOnLinkPage());
  const resend = () => {
    setResent(false);
    void resending.run(() => requestMail(email).then(() => setResent(true)));
  };
  return (
    <>
      <Form action={action} yes={t("sign_in.title")} submit={submit}>
        <p>{t("sign_in.sent", { email, minutes })}</p>
        <Field
          label={t("sign_in.code")}
          name="code"
          class="large"
          inputMode="numeric"
          autocomplete="one-time-code"
        />
        <InvitationField problem={action.problem} />
      </Form>
      <ProblemNotice problem={resending.problem} />
      <div class="other-ways">
        <button type="button" class="plain" disabled={resending.busy} onClick={resend}>
          {t("sign_in.resend")}
        </button>
        <button type="button" class="plain" onClick={back}>
          {t("sign_in.other_address")}
        </button>
        <p role="status" class="quiet small">
          {resent && t("sign_in.resent")}
        </p>
      </div>
    </>
  );
}

function PasswordStep() {
  const submit = ({ email, password }: Record<string, string>) =>
    enter(() => call("sign_in_with_password", { proof: { email, password } }), isOnLinkPage());
  return (
    <Form action={useAction()} yes={t("sign_in.title")} submit={submit}>
      <p>{t("sign_in.staff")}</p>
      <EmailField />
      <Field label={t("password.label")} name="password" secret autocomplete="current-password" />
      <GuestNote />
    </Form>
  );
}

export function RecoverDialog() {
  const submit = ({ key }: Record<string, string>) => enter(() => call("recover", { key }), isOnLinkPage());
  return (
    <Dialog title={t("recover.title")} onClose={close}>
      <Form action={useAction()} yes={t("recover.yes")} submit={submit}>
        <p>{t("recover.text")}</p>
        <Field label={t("key.title")} name="key" />
      </Form>
    </Dialog>
  );
}
