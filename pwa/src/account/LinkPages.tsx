/** The pages behind a sign-in link and a recovery key's QR code. Only their buttons use anything up. */
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { call } from "../device/client";
import { status } from "../device/queries";
import { online } from "../device/signal";
import type { ProblemDetails, TicketInfo } from "../generated/device";
import { t } from "../shell/language";
import { links, place } from "../shell/navigation";
import { ProblemNotice, Waiting } from "../ui/Notice";
import { useAction } from "../ui/useAction";
import { EmailField, Field, Form, GuestNote, InvitationField } from "./forms";
import { askToSignIn, enter, me, show } from "./signing";

const DEAD: unknown[] = [
  "link_wrong",
  "link_used",
  "link_lapsed",
  "mail_spent",
] satisfies ProblemDetails["code"][];

/** It leaves the address bar for the history entry's state, where a reload still finds it. */
function takeSecret(): string {
  const [, screen, secret] = location.hash.split("/");
  if (secret) history.replaceState({ secret }, "", `#/${screen}`);
  return history.state?.secret ?? "";
}

export function Page({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <main class="page link-page">
      <h1>{title}</h1>
      {children}
    </main>
  );
}

export function LinkPage() {
  const [screen] = place.value;
  const secret = takeSecret();
  return screen === "recover" ? (
    <Recover key={secret} secret={secret} />
  ) : (
    <Ticket key={secret} token={secret} />
  );
}

function Recover({ secret }: { secret: string }) {
  const action = useAction();
  const submit = () => enter(() => call("recover", { key: secret }), true);
  return (
    <Page title={t("key.title")}>
      <Form action={action} yes={t("recover.yes")} submit={submit}>
        <p>{me.value?.email ? t("recover.into_account", { email: me.value.email }) : t("recover.link")}</p>
      </Form>
      {action.problem && (
        <button type="button" onClick={show("recover")}>
          {t("recover.type")}
        </button>
      )}
    </Page>
  );
}

function Ticket({ token }: { token: string }) {
  const [ticket, setTicket] = useState<TicketInfo>();
  const [peeking, action] = [useAction(), useAction()];
  // What an invitation does depends on who is signed in.
  useEffect(
    () => void peeking.run(() => call("peek_ticket", { token }), setTicket),
    [online.value, me.value?.id],
  );
  const dead = [peeking.problem, action.problem].find((problem) => DEAD.includes(problem?.code));
  if (dead || !ticket) {
    return (
      <Page title={t("sign_in.title")}>
        {peeking.problem || dead ? (
          <ProblemNotice problem={dead ?? peeking.problem} />
        ) : (
          <Waiting>{t("loading")}</Waiting>
        )}
        {dead && <WayOn />}
      </Page>
    );
  }
  const { purpose, effect, email } = ticket;
  if (purpose === "set_up") {
    const hasMail = status.value?.profile.config?.mail;
    const submit = ({ email, name, password }: Record<string, string>) =>
      enter(async () => {
        const write = { token, email, name, password: password || null };
        return { ...(await call("set_up", { write })), is_new: false }; // The name has just been given.
      }, true);
    return (
      <Page title={t("set_up.title")}>
        <Form action={action} yes={t("set_up.yes")} submit={submit}>
          <p>{t(hasMail ? "set_up.text" : "set_up.no_mail")}</p>
          <Field label={t("profile.name")} name="name" autocomplete="name" />
          <EmailField />
          <Field
            label={t("password.label")}
            name="password"
            secret
            autocomplete="new-password"
            required={!hasMail}
          />
        </Form>
      </Page>
    );
  }
  const submit = async ({ invitation_code = null }: Record<string, string | null>) => {
    if (effect !== "needs_sign_in")
      return enter(
        () => call("sign_in", { proof: { token, email: null, code: null, invitation_code } }),
        true,
      );
    history.replaceState({ secret: token, waits: true }, "");
    askToSignIn();
  };
  const other = me.value?.email;
  return (
    <Page title={t(purpose === "invitation" ? "ticket.invitation" : "sign_in.title")}>
      <Form action={action} yes={t(effect === "joins" ? "ticket.accept" : "sign_in.title")} submit={submit}>
        {ticket.role && (
          <p>{t(`ticket.as_${ticket.role}`, { name: ticket.inviter ?? "", title: ticket.title ?? "" })}</p>
        )}
        {effect !== "joins" && <p>{t(`ticket.${effect}`, { email })}</p>}
        {effect === "signs_in" && other && other !== email && <p>{t("ticket.replaces", { email: other })}</p>}
        {effect === "signs_in" && <GuestNote />}
        <InvitationField problem={action.problem} />
      </Form>
    </Page>
  );
}

function WayOn() {
  const email = me.value?.email;
  return (
    <>
      {email && <p>{t("sign_in.done", { email })}</p>}
      <div class="actions">
        <a class="button" href={links.home}>
          {t("home.back")}
        </a>
        <button type="button" class={email ? undefined : "primary"} onClick={askToSignIn}>
          {t(status.value?.profile.config?.mail ? "ticket.new" : "ticket.other_ways")}
        </button>
      </div>
    </>
  );
}
