/** The languages of a route's content, which can be any, unlike those of the interface. */
import { signal } from "@preact/signals";
import type { RouteView } from "../generated/device";
import { language, type Message, t } from "../shell/language";
import "./translations.css";

/** It lasts from station to station, so that a translator can go through the route. */
export const chosen = signal<{ routeId: string; tag: string | null } | undefined>(undefined);

/** Null is the main language. */
export function shownLanguage({ card, languages }: RouteView, offered = languages): string | null {
  const { routeId, tag } = chosen.value ?? {};
  return routeId === card.id && tag && offered.includes(tag) ? tag : null;
}

export function languageName(tag: string): string {
  try {
    return new Intl.DisplayNames(language.value, { type: "language" }).of(tag) ?? tag;
  } catch {
    return tag; // It refuses private tags in some browsers.
  }
}

export const labelIn = (tag: string | null | undefined, what: string) =>
  tag ? t("translation.of", { what, name: languageName(tag) }) : what;

/** For a part that a change or a version names: "title", or "translations/tr". */
export function partName(part: string): string {
  const [field, tag] = part.split("/");
  return tag ? labelIn(tag, t("translation.title")) : t(`field.${field}` as Message);
}
