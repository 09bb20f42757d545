import type { ProblemDetails, RouteContent, StationContent } from "../generated/device";
import { explain, t } from "../shell/language";
import { labelIn } from "../translations/languages";

/** Names the photo or recording, if the problem is about one of this content's. */
export function explainFor(content: StationContent | RouteContent, problem: ProblemDetails): string {
  const numberIn = (files: { sha256: string }[]) =>
    files.findIndex((file) => file.sha256 === problem.facts?.sha256) + 1;
  if (content.kind === "route") return explain(problem);
  const photo = numberIn(content.photos);
  if (photo) return `${t("photo.number", { number: photo })}: ${explain(problem)}`;
  for (const [tag, each] of [[null, content] as const, ...Object.entries(content.translations)]) {
    const number = numberIn(each?.recordings ?? []);
    if (number) return `${labelIn(tag, t("recording.number", { number }))}: ${explain(problem)}`;
  }
  return explain(problem);
}

/** The owner's limits on editing. Sending has to wait until they are lifted. */
export const isHindered = (obstacle?: ProblemDetails | null) =>
  ["editing_paused", "not_your_station", "under_review", "route_published"].includes(obstacle?.code ?? "");
