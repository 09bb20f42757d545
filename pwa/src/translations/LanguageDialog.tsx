import { useId, useState } from "preact/hooks";
import { TextField } from "../editing/TextField";
import { language, t } from "../shell/language";
import { Dialog } from "../ui/Dialog";
import { Notice, ProblemNotice } from "../ui/Notice";
import { useAction } from "../ui/useAction";
import { languageName } from "./languages";

/** Any other is entered by its tag. */
const LISTED =
  "ar bg bs ca cs cy da de el en es et fa fi fr ga he hi hr hsb hu it ja ko ku lb lt lv nds nl no pl pt ro ru sk sl sq sr sv tr uk ur vi zh".split(
    " ",
  );
const OTHER = "*";

interface Props {
  title: string;
  text: string;
  taken: string[];
  /** The dialog stays open if it throws. */
  onChoose(tag: string): Promise<void>;
  onClose(): void;
}

function inUsualCase(tag: string): string {
  try {
    return Intl.getCanonicalLocales(tag)[0];
  } catch {
    return tag; // Python says what is wrong with it.
  }
}

export function LanguageDialog({ title, text, taken, onChoose, onClose }: Props) {
  const id = useId();
  const [picked, setPicked] = useState("");
  const [typed, setTyped] = useState("");
  const action = useAction();
  const tag = picked === OTHER ? inUsualCase(typed.trim()) : picked;
  const isTaken = !action.busy && taken.includes(tag);
  const options = LISTED.filter((each) => each === picked || !taken.includes(each))
    .map((each) => [each, languageName(each)])
    .sort(([, a], [, b]) => a.localeCompare(b, language.value));
  const submit = (event: Event) => {
    event.preventDefault();
    void action.run(() => onChoose(tag), onClose);
  };
  return (
    <Dialog title={title} onClose={onClose}>
      <form class="stack" onSubmit={submit}>
        <p>{text}</p>
        <div class="field">
          <label for={id}>{t("languages.one")}</label>
          <select id={id} value={picked} onChange={(event) => setPicked(event.currentTarget.value)}>
            {[["", t("languages.choose")], ...options, [OTHER, t("languages.other")]].map(([value, name]) => (
              <option key={value} value={value}>
                {name}
              </option>
            ))}
          </select>
        </div>
        {picked === OTHER && <TextField label={t("languages.tag")} value={typed} onInput={setTyped} />}
        {picked === OTHER && languageName(tag) !== tag && <p role="status">{languageName(tag)}</p>}
        {isTaken && <Notice tone="warning">{t("languages.taken")}</Notice>}
        <ProblemNotice problem={action.problem} />
        <div class="actions">
          <button type="button" onClick={onClose}>
            {t("cancel")}
          </button>
          <button type="submit" class="primary" disabled={!tag || isTaken}>
            {t("languages.use")}
          </button>
        </div>
      </form>
    </Dialog>
  );
}
