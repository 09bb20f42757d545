import { useId } from "preact/hooks";

interface Props {
  label: string;
  value: string;
  /** More than one makes it a text area. */
  rows?: number;
  large?: boolean;
  lang?: string;
  /** What is being translated. */
  source?: { text: string; lang: string };
  onInput(value: string): void;
}

export function TextField({ label, value, rows, large, lang, source, onInput }: Props) {
  const id = useId();
  const common = {
    id,
    value,
    lang,
    dir: "auto" as const,
    "aria-describedby": source?.text ? `${id}-source` : undefined,
    onInput: (event: { currentTarget: { value: string } }) => onInput(event.currentTarget.value),
  };
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {source?.text && (
        <p id={`${id}-source`} class="prose source" lang={source.lang} dir="auto">
          {source.text}
        </p>
      )}
      {rows ? (
        <textarea {...common} rows={rows} />
      ) : (
        <input {...common} type="text" class={large ? "large" : undefined} autocomplete="off" />
      )}
    </div>
  );
}
