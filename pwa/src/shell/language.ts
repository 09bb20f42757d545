import { effect, signal } from "@preact/signals";
import accountDe from "../../py/trailkeep_core/messages/account.de.json";
import accountEn from "../../py/trailkeep_core/messages/account.en.json";
import appDe from "../../py/trailkeep_core/messages/app.de.json";
import appEn from "../../py/trailkeep_core/messages/app.en.json";
import fieldDe from "../../py/trailkeep_core/messages/field.de.json";
import fieldEn from "../../py/trailkeep_core/messages/field.en.json";
import filesDe from "../../py/trailkeep_core/messages/files.de.json";
import filesEn from "../../py/trailkeep_core/messages/files.en.json";
import mediaDe from "../../py/trailkeep_core/messages/media.de.json";
import mediaEn from "../../py/trailkeep_core/messages/media.en.json";
import formDe from "../../py/trailkeep_core/messages/pages_suggesting.de.json";
import formEn from "../../py/trailkeep_core/messages/pages_suggesting.en.json";
import problemsDe from "../../py/trailkeep_core/messages/problems.de.json";
import problemsEn from "../../py/trailkeep_core/messages/problems.en.json";
import publishingDe from "../../py/trailkeep_core/messages/publishing.de.json";
import publishingEn from "../../py/trailkeep_core/messages/publishing.en.json";
import sharingDe from "../../py/trailkeep_core/messages/sharing.de.json";
import sharingEn from "../../py/trailkeep_core/messages/sharing.en.json";
import suggestingDe from "../../py/trailkeep_core/messages/suggesting.de.json";
import suggestingEn from "../../py/trailkeep_core/messages/suggesting.en.json";
import translationsDe from "../../py/trailkeep_core/messages/translations.de.json";
import translationsEn from "../../py/trailkeep_core/messages/translations.en.json";
import type { ProblemDetails } from "../generated/device";

const en = {
  ...appEn,
  ...fieldEn,
  ...filesEn,
  ...mediaEn,
  ...accountEn,
  ...sharingEn,
  ...formEn,
  ...suggestingEn,
  ...publishingEn,
  ...translationsEn,
};
const de = {
  ...appDe,
  ...fieldDe,
  ...filesDe,
  ...mediaDe,
  ...accountDe,
  ...sharingDe,
  ...formDe,
  ...suggestingDe,
  ...publishingDe,
  ...translationsDe,
};

export type Language = "de" | "en";
export type Message = keyof typeof en;
type Facts = Partial<Record<string, string | number>>;

const APP: Record<Language, Record<Message, string>> = { de, en };
const PROBLEMS: Record<Language, Record<ProblemDetails["code"], string>> = { de: problemsDe, en: problemsEn };

const wishes = [localStorage.getItem("language") ?? "", ...navigator.languages].map((tag) => tag.slice(0, 2));
export const language = signal((wishes.find((tag) => tag in APP) ?? "en") as Language);
effect(() => {
  document.documentElement.lang = language.value;
});

export function chooseLanguage(chosen: Language): void {
  language.value = chosen;
  localStorage.setItem("language", chosen);
}

/** A message with a `count` has its singular and its plural on either side of a bar. */
function fill(template: string, facts: Facts): string {
  const [one, many = one] = template.split("|");
  return (facts.count === 1 ? one : many).replace(/\{(\w+)\}/g, (_, name) => {
    const fact = facts[name] ?? "";
    return typeof fact === "number" ? fact.toLocaleString(language.value) : fact;
  });
}

export const t = (message: Message, facts: Facts = {}) => fill(APP[language.value][message], facts);

export function explain({ code, facts = {} }: ProblemDetails): string {
  const text = fill(PROBLEMS[language.value][code], facts);
  const { station } = facts;
  if (station === undefined) return text;
  return `${typeof station === "number" ? t("station.default_title", { number: station }) : station}: ${text}`;
}
