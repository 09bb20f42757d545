import { signal } from "@preact/signals";
import { language, t } from "./language";

const now = signal(Date.now());
setInterval(() => {
  now.value = Date.now();
}, 20_000);

/** With the region, which decides how dates and times are written. */
const locale = () => navigator.languages.find((tag) => tag.startsWith(language.value)) ?? language.value;

const measure = (value: number, unit: string, maximumFractionDigits: number) =>
  value.toLocaleString(language.value, { style: "unit", unit, maximumFractionDigits }).replace(" ", "\u00a0");

export const distance = (metres: number) =>
  metres < 1000 ? measure(metres, "meter", metres < 10 ? 1 : 0) : measure(metres / 1000, "kilometer", 1);

export const height = (metres: number) => measure(Math.round(metres) + 0, "meter", 0);

export function size(bytes: number): string {
  if (bytes >= 1e9) return measure(bytes / 1e9, "gigabyte", 1);
  return bytes >= 1e6 ? measure(bytes / 1e6, "megabyte", 1) : measure(Math.ceil(bytes / 1000), "kilobyte", 0);
}

export function age(at: number): string {
  const minutes = Math.floor((now.value / 1000 - at) / 60);
  if (minutes < 1) return t("time.now");
  const relative = new Intl.RelativeTimeFormat(language.value);
  if (minutes < 60) return relative.format(-minutes, "minute");
  if (minutes < 24 * 60) return relative.format(-Math.floor(minutes / 60), "hour");
  return relative.format(-Math.floor(minutes / (24 * 60)), "day");
}

export const timeOfDay = (at: number) =>
  new Date(at * 1000).toLocaleTimeString(locale(), { timeStyle: "short" });

export const moment = (at: number) =>
  new Date(at * 1000).toLocaleString(locale(), { dateStyle: "medium", timeStyle: "short" });

export const day = (at: number) => new Date(at * 1000).toLocaleDateString(locale(), { dateStyle: "medium" });

export const stopwatch = (seconds: number) =>
  `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

export const coordinates = ([lon, lat]: [number, number]) => `${lat.toFixed(5)}, ${lon.toFixed(5)}`;
