/** Where to go next, in words and as an arrow that agrees with the map. */
import { part, say } from "../dom";
import { t } from "../setup";
import type { Station } from "../shapes";
import { bearing, type Fix, metresBetween, VAGUE_M } from "./deciding";

const POINTS = ["n", "ne", "e", "se", "s", "sw", "w", "nw"];

/** No finer than a phone can tell. */
const distance = (metres: number) =>
  metres < 995
    ? t("walking.metres", { metres: Math.max(5, Math.round(metres / 5) * 5) })
    : t("walking.kilometres", { kilometres: Math.round(metres / 100) / 10 });

export function guide(within: HTMLElement, next: Station | undefined, isReached: boolean, fix?: Fix): void {
  const facts = next && { number: next.number ?? 0, title: next.title.text };
  say(
    part(within, "next"),
    facts ? t(isReached ? "walking.reached" : "walking.next", facts) : t("walking.finished"),
  );
  const arrow = part(within, "arrow");
  const goal = !isReached && next?.position;
  arrow.hidden = !(goal && fix);
  let way = "";
  if (goal && fix) {
    const degrees = bearing(fix.position, goal);
    arrow.style.transform = `rotate(${degrees}deg)`;
    const point = POINTS[Math.round(degrees / 45) % POINTS.length];
    way = `${distance(metresBetween(fix.position, goal))} ${t(`walking.towards.${point}`)}`;
  }
  say(part(within, "way"), way);
  const accuracy = fix && (fix.accuracy > VAGUE_M ? "walking.vague" : "walking.accuracy");
  say(part(within, "accuracy"), fix && accuracy && t(accuracy, { distance: distance(fix.accuracy) }));
}
