import type { Words } from "./shapes";

/** The element that a template has marked `data-part`. */
export function part<E extends HTMLElement = HTMLElement>(within: ParentNode, name: string): E {
  return within.querySelector(`[data-part="${name}"]`) as E;
}

/** Hides the element if there is nothing to say. A screen reader would repeat a text that is set again. */
export function say(element: HTMLElement, text: string | false | undefined): void {
  element.hidden = !text;
  if (element.textContent !== (text || "")) element.textContent = text || "";
}

export function create<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** The properties that show users' words as text, in the language that they are in. */
export const worded = ({ text, language, direction }: Words) => ({
  textContent: text,
  lang: language,
  dir: direction,
});
