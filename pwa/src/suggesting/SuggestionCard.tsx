import { Pencil, Send } from "lucide-preact";
import { call, Problem } from "../device/client";
import { online } from "../device/signal";
import type { Suggestion } from "../generated/device";
import { explain, t } from "../shell/language";
import { links } from "../shell/navigation";
import { age } from "../shell/units";
import { DiscardButton } from "../ui/DiscardButton";
import { Notice, ProblemNotice } from "../ui/Notice";
import { confirm } from "../ui/questions";
import { toast } from "../ui/toasts";
import { useAction } from "../ui/useAction";

/** False if the person stopped it. A refusal is thrown. */
export async function sendSuggestion(id: string): Promise<boolean> {
  const { outcomes, stopped } = await call("send", { change_ids: [id] });
  if (outcomes[0]?.problem) throw new Problem(outcomes[0].problem);
  if (!stopped) toast(t("suggest.sent"));
  return !stopped;
}

export function SuggestionCard({ suggestion, sending }: { suggestion: Suggestion; sending: boolean }) {
  const { id, write, refusal } = suggestion;
  const action = useAction();
  const busy = sending || action.busy;
  const title = write.title || t("suggest.untitled");
  const discard = async () => {
    const text = t("suggest.discard_text");
    const question = { title: t("suggest.discard_title", { name: title }), text, yes: t("discard") };
    if (await confirm({ ...question, destroys: true }))
      await call("discard_suggestion", { suggestion_id: id });
  };
  return (
    <li class="card change" aria-label={title}>
      <p class="eyebrow">{t("suggest.map")}</p>
      <h2>{title}</h2>
      <p class="quiet">
        {t("suggest.new")} · {age(suggestion.edited_at)}
      </p>
      {refusal && <Notice tone="warning">{explain(refusal)}</Notice>}
      {action.problem?.code !== refusal?.code && <ProblemNotice problem={action.problem} />}
      <div class="buttons">
        {online.value && (
          <button type="button" disabled={busy} onClick={() => action.run(() => sendSuggestion(id))}>
            <Send />
            {t("send")}
          </button>
        )}
        <a class="button" href={links.suggestion(id)}>
          <Pencil />
          {t("edit")}
        </a>
        <DiscardButton disabled={busy} onClick={() => action.run(discard)} />
      </div>
    </li>
  );
}
