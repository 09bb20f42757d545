import { useId } from "preact/hooks";
import type { RouteView } from "../generated/device";
import { t } from "../shell/language";
import { chosen, languageName, shownLanguage } from "./languages";

export function LanguageSwitch({
  route,
  offered = route.languages,
}: {
  route: RouteView;
  offered?: string[];
}) {
  const name = useId();
  if (!offered.length) return null;
  const shown = shownLanguage(route, offered);
  return (
    <fieldset class="language-switch" aria-label={t("languages.one")}>
      {[null, ...offered].map((tag) => (
        <label key={tag ?? ""} class={tag === shown ? "chosen" : undefined}>
          <input
            type="radio"
            name={name}
            checked={tag === shown}
            onChange={() => {
              chosen.value = { routeId: route.card.id, tag };
            }}
          />
          {languageName(tag ?? route.card.content.language)}
        </label>
      ))}
    </fieldset>
  );
}
