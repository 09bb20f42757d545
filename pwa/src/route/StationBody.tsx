import { MapPin, MapPinOff } from "lucide-preact";
import type { Recording, StationContent } from "../generated/device";
import { Picture } from "../media/Picture";
import { Player } from "../media/Player";
import { t } from "../shell/language";
import { coordinates, distance } from "../shell/units";

interface Props {
  routeId: string;
  content: StationContent;
  /** The language that a part is in, where that is known. */
  langOf?(part: string): string;
}

/** A station to read, look at and listen to. */
export function StationBody({ routeId, content, langOf }: Props) {
  const { text, photos, recordings, position, radius_m } = content;
  return (
    <div class="stack station-body">
      {text && (
        <p class="prose" lang={langOf?.("text")} dir="auto">
          {text}
        </p>
      )}
      <Sounds routeId={routeId} recordings={recordings} lang={langOf?.("recordings")} />
      {photos.map(({ sha256, caption }, index) => (
        <figure key={sha256}>
          <Picture routeId={routeId} hash={sha256} alt={t("photo.number", { number: index + 1 })} />
          {caption && (
            <figcaption class="prose" lang={langOf?.(sha256)} dir="auto">
              {caption}
            </figcaption>
          )}
        </figure>
      ))}
      <p class="quiet small with-icon">
        {position ? <MapPin /> : <MapPinOff />}
        {position
          ? `${coordinates(position)} · ${t("position.radius", { distance: distance(radius_m) })}`
          : t("position.none")}
      </p>
    </div>
  );
}

export function Sounds({
  routeId,
  recordings,
  lang,
}: {
  routeId: string;
  recordings: Recording[];
  lang?: string;
}) {
  return (
    <>
      {recordings.map(({ sha256, transcript }, index) => (
        <figure key={sha256}>
          <Player routeId={routeId} hash={sha256} label={t("recording.number", { number: index + 1 })} />
          {transcript && (
            <figcaption class="prose" lang={lang} dir="auto">
              {transcript}
            </figcaption>
          )}
        </figure>
      ))}
    </>
  );
}
