import type { RouteContent, RouteTranslation, StationContent, StationTranslation } from "../generated/device";
import { Picture } from "../media/Picture";
import { Sounds } from "../route/StationBody";
import { languageName } from "./languages";

/** All that a version or an unsent change holds in other languages. */
export function Translations({
  routeId,
  content,
}: {
  routeId: string;
  content: RouteContent | StationContent;
}) {
  const all: Partial<Record<string, Partial<RouteTranslation & StationTranslation>>> = content.translations;
  return (
    <>
      {Object.entries(all).map(([tag, { title, description, text, captions = {}, recordings = [] } = {}]) => (
        <div class="stack translation" key={tag}>
          <p class="eyebrow">{languageName(tag)}</p>
          {title && (
            <strong lang={tag} dir="auto">
              {title}
            </strong>
          )}
          {(text || description) && (
            <p class="prose" lang={tag} dir="auto">
              {text || description}
            </p>
          )}
          <Sounds routeId={routeId} recordings={recordings} lang={tag} />
          {Object.entries(captions).map(([sha256, caption]) => (
            <figure key={sha256}>
              <Picture small routeId={routeId} hash={sha256} alt="" />
              <figcaption class="prose" lang={tag} dir="auto">
                {caption}
              </figcaption>
            </figure>
          ))}
        </div>
      ))}
    </>
  );
}
