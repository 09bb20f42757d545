/** In the route's form: its main language, and its title and description in the others. */
import { Languages, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { call } from "../device/client";
import type { Session } from "../editing/session";
import { TextField } from "../editing/TextField";
import type { RouteContent, RouteTranslation, RouteView } from "../generated/device";
import { t } from "../shell/language";
import { confirm } from "../ui/questions";
import { complain } from "../ui/toasts";
import { LanguageDialog } from "./LanguageDialog";
import { labelIn, languageName } from "./languages";

export function LanguagesField({ route, session }: { route: RouteView; session: Session<RouteContent> }) {
  const [asking, setAsking] = useState<"main" | "more">();
  const content = session.content.value;
  const tags = [...new Set([...route.languages, ...Object.keys(content.translations)])].sort();
  const translate = (tag: string, fields?: Partial<RouteTranslation>) => {
    const { [tag]: before, ...others } = session.content.value.translations;
    const after = fields && { [tag]: { title: "", description: "", ...before, ...fields } };
    return session.change({ translations: { ...others, ...after } });
  };
  const choose = async (tag: string) => {
    await call("check_tags", { tags: asking === "main" ? [tag] : [...tags, tag] });
    await (asking === "main" ? session.change({ language: tag }) : translate(tag, {}));
  };
  const remove = async (language: string) => {
    const question = {
      title: t("languages.remove_title", { name: languageName(language) }),
      text: t(route.card.place === "local" ? "languages.remove_local" : "languages.remove_shared"),
      yes: t("remove"),
    };
    if (!(await confirm({ ...question, destroys: true }))) return;
    await session.track(
      call("remove_language", { route_id: route.card.id, language }).then(() => translate(language)),
    );
  };
  return (
    <fieldset>
      <legend>{t("languages.title")}</legend>
      <div class="row">
        <p class="grow">{t("languages.main", { name: languageName(content.language) })}</p>
        <button type="button" aria-haspopup="dialog" onClick={() => setAsking("main")}>
          {t("languages.change")}
        </button>
      </div>
      {tags.map((tag) => (
        <div class="stack translation" key={tag}>
          <div class="row">
            <h3 class="grow">{languageName(tag)}</h3>
            <button
              type="button"
              class="icon"
              aria-label={t("languages.remove", { name: languageName(tag) })}
              onClick={() => remove(tag).catch(complain)}
            >
              <Trash2 />
            </button>
          </div>
          {(["title", "description"] as const).map((field) => (
            <TextField
              key={field}
              label={labelIn(tag, t(`field.${field}`))}
              lang={tag}
              source={{ text: content[field], lang: content.language }}
              rows={field === "title" ? undefined : 4}
              value={content.translations[tag]?.[field] ?? ""}
              onInput={(text) => translate(tag, { [field]: text })}
            />
          ))}
        </div>
      ))}
      <button type="button" aria-haspopup="dialog" onClick={() => setAsking("more")}>
        <Languages />
        {t("languages.add")}
      </button>
      {asking && (
        <LanguageDialog
          title={t(asking === "main" ? "field.language" : "languages.add")}
          text={t(asking === "main" ? "languages.change_text" : "languages.add_text")}
          taken={asking === "main" ? tags : [content.language, ...tags]}
          onChoose={choose}
          onClose={() => setAsking(undefined)}
        />
      )}
    </fieldset>
  );
}
