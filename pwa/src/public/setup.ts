/** What `templates/scripts.jinja` hands to a page's scripts. */
import type { Config } from "../generated/device";

interface Setup {
  words: Record<string, string>;
  base: Pick<Config, "tile_url" | "tile_credit" | "archive">;
}

const setups = Array.from(
  document.querySelectorAll("script[data-setup]"),
  (script): Setup => JSON.parse(script.textContent ?? ""),
);
const words: Setup["words"] = Object.assign({}, ...setups.map((setup) => setup.words));

export const { base } = setups[0];
export const language = document.documentElement.lang;

/** A message with a `count` has its singular and its plural on either side of a bar. */
export function t(key: string, facts: Record<string, string | number> = {}): string {
  const [one, many = one] = words[key].split("|");
  return (facts.count === 1 ? one : many).replace(/\{(\w+)\}/g, (_, name) =>
    facts[name].toLocaleString(language),
  );
}
