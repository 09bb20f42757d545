import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { TextField } from "../editing/TextField";
import { t } from "../shell/language";
import { Dialog } from "./Dialog";
import { ProblemNotice } from "./Notice";
import { useAction } from "./useAction";

interface Props<T> {
  title: string;
  label: string;
  initial?: string;
  yes: string;
  store(name: string): Promise<T>;
  onStored(result: T): void;
  onClose(): void;
  children?: ComponentChildren;
}

/** Asks for one line of text, and keeps it in sight if it is refused. */
export function NameDialog<T>({
  title,
  label,
  initial = "",
  yes,
  store,
  onStored,
  onClose,
  children,
}: Props<T>) {
  const [name, setName] = useState(initial);
  const action = useAction();
  const submit = (event: Event) => {
    event.preventDefault();
    void action.run(() => store(name), onStored);
  };
  return (
    <Dialog title={title} onClose={onClose}>
      <form class="stack" onSubmit={submit}>
        <TextField label={label} value={name} onInput={setName} />
        {children}
        <ProblemNotice problem={action.problem} />
        <div class="actions">
          <button type="button" onClick={onClose}>
            {t("cancel")}
          </button>
          <button type="submit" class="primary" disabled={action.busy}>
            {yes}
          </button>
        </div>
      </form>
    </Dialog>
  );
}
