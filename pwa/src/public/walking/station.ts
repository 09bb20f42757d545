/** A station as walk mode shows and plays it. */
import { create, part, say, worded } from "../dom";
import { t } from "../setup";
import type { Station, Walk } from "../shapes";
import type { Programme } from "./Player";

const LOOKING_MS = 8_000;
const CHARACTER_MS = 60;
const LONGEST_READING_MS = 90_000;

export const programmeOf = (walk: Walk, { title, text, photos, sounds }: Station): Programme => ({
  title: title.text,
  album: walk.title.text,
  picture: photos[0]?.sizes[0].address,
  recordings: sounds.map((sound) => sound.address),
  readingMs: Math.min(LONGEST_READING_MS, LOOKING_MS + CHARACTER_MS * text.text.length),
});

export function showStation(article: HTMLElement, station: Station): void {
  say(part(article, "number"), t("walking.station", { number: station.number ?? 0 }));
  Object.assign(part(article, "title"), worded(station.title));
  const [first, ...others] = station.photos.map(figure);
  const transcripts = station.sounds
    .filter(({ transcript }) => transcript.text)
    .map(({ transcript }) => create("p", { className: "prose", ...worded(transcript) }));
  const summary = create("summary", {}, t("walking.transcript"));
  const body = part(article, "body");
  body.textContent = "";
  if (first) body.append(first);
  if (station.text.text) body.append(create("p", { className: "prose", ...worded(station.text) }));
  if (transcripts.length) body.append(create("details", {}, summary, ...transcripts));
  body.append(...others);
  article.hidden = false;
}

function figure({ caption, sizes }: Station["photos"][number], n: number): HTMLElement {
  const [{ address, width, height }] = sizes;
  const image = create("img", {
    loading: n ? "lazy" : "eager",
    sizes: "(min-width: 44rem) 41rem, 92vw",
    srcset: sizes.map((size) => `${size.address} ${size.width}w`).join(),
    src: address,
    alt: t("walking.photo", { number: n + 1 }),
    width,
    height,
  });
  const words = caption.text
    ? [create("figcaption", { className: "quiet small prose", ...worded(caption) })]
    : [];
  return create("figure", {}, create("div", { className: "picture" }, image), ...words);
}
