/** What the public map knows, and which of it the visitor has chosen to see. */
import { batch, computed, signal } from "@preact/signals";
import type { Contribution, Own, Participation } from "../../generated/device";
import { nameOf } from "../../suggesting/ContributionForm";
import { language, t } from "../setup";
import { ask, Refusal, settleSession } from "./api";
import { type Figure, figureOf, type MarkRow } from "./figures";

const query = new URLSearchParams(location.search);
export const walk = query.get("walk") || null;

export const participation = signal<Participation | undefined>(undefined);
export const own = signal<Own | undefined>(undefined);
const approved = signal<Figure[]>([]);

export const category = signal(query.get("category") ?? "");
export const order = signal<"newest" | "votes">(query.get("sort") === "votes" ? "votes" : "newest");
/** The ids under a marker that no zoom takes apart. */
export const atOnePlace = signal<Set<string> | undefined>(undefined);
export const news = signal("");
let arriving = "";

/** The fragment is `new`, an id, or an id and `edit`, so that reloading and going back both work. */
const readPlace = () => location.hash.slice(1).split("/");
export const place = signal(readPlace());
addEventListener("hashchange", () => {
  batch(() => {
    place.value = readPlace();
    news.value = arriving;
  });
  arriving = "";
});

/** Leaves a step that the back button should not return to, and says what came of it. */
export function moveOn(fragment: string, outcome: string): void {
  arriving = outcome;
  location.replace(`#${fragment}`);
}

export const isOpen = computed(() => participation.value?.state === "open");

export const ownHere = computed(
  () => own.value?.contributions.filter((one) => !walk || one.walk === walk) ?? [],
);

export const waiting = computed(() =>
  ((own.value?.waiting ?? []) as unknown as MarkRow[]).map(
    (row): Figure => ({ ...figureOf(row), hidden: true }),
  ),
);

export const listed = computed(() => {
  const wanted = category.value;
  const figures = approved.value.filter((figure) => !wanted || figure.category === wanted);
  const score = ({ likes, dislikes }: Figure) => likes - dislikes;
  return order.value === "votes" ? figures.sort((a, b) => score(b) - score(a) || b.likes - a.likes) : figures;
});

export const drawn = computed(() => {
  const mine = ownHere.value.filter(({ review }) => review !== "approved").map(figureFor);
  const hidden = new Map([...mine, ...waiting.value].map((figure) => [figure.id, figure]));
  return [...hidden.values()]
    .filter((one) => !category.value || one.category === category.value)
    .concat(listed.value);
});

/** By category. Its letters tell it apart without colour: its initial, and a number if that is taken. */
export const looks = computed(() => {
  const initials: string[] = [];
  return new Map(
    participation.value?.categories.map((one) => {
      const name = nameOf(one, language);
      const initial = [...name][0].toUpperCase();
      initials.push(initial);
      const number = initials.filter((other) => other === initial).length;
      return [one.id, { name, colour: one.colour, letters: number > 1 ? `${initial}${number}` : initial }];
    }),
  );
});

/** One on a walk is public only while that walk is, and only then is the walk's title told. */
export const isPublic = (one: Contribution) =>
  one.review === "approved" && Boolean(!one.walk || one.walk_titles);

export function figureFor({ id, geometry, category, status, votes, title, review }: Contribution): Figure {
  const [likes, dislikes] = [
    votes.account_likes + votes.guest_likes,
    votes.account_dislikes + votes.guest_dislikes,
  ];
  return {
    ...figureOf([id, geometry, category, status, likes, dislikes, title]),
    hidden: review !== "approved",
  };
}

/** Takes in the server's latest word on one contribution, without fetching them all again. */
export function learn(id: string, now?: Contribution): void {
  const figures = approved.value.slice();
  const index = figures.findIndex((figure) => figure.id === id);
  const shown = now && isPublic(now) && (!walk || now.walk === walk) ? [figureFor(now)] : [];
  figures.splice(Math.max(0, index), index < 0 ? 0 : 1, ...shown);
  batch(() => {
    approved.value = figures;
    if (own.value) own.value = { ...own.value, votes: { ...own.value.votes, [id]: now?.my_vote } };
  });
}

export async function fetchOwn(): Promise<void> {
  await settleSession();
  own.value = await ask<Own>("GET", "/api/me/contributions");
}

export async function fetchAll(): Promise<void> {
  const told = await ask<Participation>("GET", "/api/participation");
  if (told.state !== "off") await Promise.all([fetchOwn(), fetchApproved()]);
  participation.value = told;
}

/** Parsing ten thousand shapes would hold up the page. */
async function fetchApproved(): Promise<void> {
  const worker = new Worker(new URL("./reading.ts", import.meta.url));
  const figures: Figure[] = [];
  await new Promise((resolve, reject) => {
    const fail = () => reject(new Refusal("offline", t("suggestions.offline")));
    worker.onerror = fail;
    worker.onmessage = ({ data }) => (!data ? fail() : data.length ? figures.push(...data) : resolve(null));
    worker.postMessage(`/api/contributions${walk ? `?walk=${encodeURIComponent(walk)}` : ""}`);
  }).finally(() => worker.terminate());
  approved.value = figures.reverse();
}
