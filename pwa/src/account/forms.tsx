import type { ComponentChildren, InputHTMLAttributes } from "preact";
import { useId, useRef } from "preact/hooks";
import type { ProblemDetails } from "../generated/device";
import { t } from "../shell/language";
import { ProblemNotice } from "../ui/Notice";
import type { useAction } from "../ui/useAction";
import { me, show } from "./signing";

export type Action = ReturnType<typeof useAction>;

type Hints = Pick<InputHTMLAttributes, "autocomplete" | "inputMode" | "class" | "required" | "minLength">;

interface FieldProps extends Hints {
  label: string;
  name: string;
  secret?: boolean;
  initial?: string;
}

/** A mail address goes into a text field, since the browser's own check refuses some real ones. */
export function Field({ label, secret, initial, ...input }: FieldProps) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <input
        id={id}
        type={(secret ? "password" : "text") as "text"}
        defaultValue={initial}
        autocapitalize="none"
        autocomplete="off"
        spellcheck={false}
        required
        {...input}
      />
    </div>
  );
}

export const EmailField = ({ initial }: { initial?: string }) => (
  <Field
    label={t("sign_in.email")}
    name="email"
    inputMode="email"
    autocomplete="username"
    initial={initial}
  />
);

interface FormProps {
  action: Action;
  yes: string;
  destroys?: boolean;
  submit(values: Record<string, string>): Promise<unknown>;
  children?: ComponentChildren;
}

export function Form({ action, yes, destroys, submit, children }: FormProps) {
  return (
    <form
      class="stack account-form"
      onSubmit={(event) => {
        event.preventDefault();
        const values = Object.fromEntries(new FormData(event.currentTarget)) as Record<string, string>;
        void action.run(() => submit(values));
      }}
    >
      {children}
      <ProblemNotice problem={action.problem} />
      <div class="actions">
        {action.problem?.code === "finish_first" && (
          <button type="button" onClick={show("finish")}>
            {t("finish.title")}
          </button>
        )}
        <button type="submit" class={destroys ? "danger" : "primary"} disabled={action.busy}>
          {action.busy && <span class="spinner" />}
          {yes}
        </button>
      </div>
    </form>
  );
}

/** On a shared device, the guest may be someone else. */
export const GuestNote = () =>
  me.value?.role === "guest" ? (
    <p class="quiet small">{t("sign_in.takes_guest", { name: me.value.name })}</p>
  ) : null;

/** It appears when the server asks for it, and stays. */
export function InvitationField({ problem }: { problem?: ProblemDetails }) {
  const asked = useRef(false);
  asked.current ||= problem?.code === "invitation_code_needed";
  return asked.current ? <Field label={t("sign_in.invitation_code")} name="invitation_code" /> : null;
}
