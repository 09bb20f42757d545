import type { Comparison, Span } from "../generated/device";
import { Sketch } from "../map/Sketch";
import { Picture } from "../media/Picture";
import { Player } from "../media/Player";
import { t } from "../shell/language";
import { coordinates, distance } from "../shell/units";
import { languageName } from "../translations/languages";

export type Row = Comparison["rows"][number];
export const SIDES = ["original", "mine", "current"] as const;

interface Props {
  comparison: Comparison;
  row: Row;
  side: (typeof SIDES)[number];
}

const nothing = (text: string) => <p class="quiet">{text}</p>;

/** One cell of the comparison. */
export function Value({ comparison, row, side }: Props) {
  const file = (hash: string, number = 1) =>
    row.field === "photos" ? (
      <Picture
        key={hash}
        small
        routeId={comparison.route_id}
        hash={hash}
        alt={t("photo.number", { number })}
      />
    ) : (
      <Player
        key={hash}
        routeId={comparison.route_id}
        hash={hash}
        label={t("recording.number", { number })}
      />
    );
  const lang = row.language ?? undefined;
  const missing = () => nothing(t(row.original === null ? "compare.absent" : "compare.removed"));
  switch (row.kind) {
    case "text": {
      const spans: Span[] =
        side === "original" ? [{ text: row.original, state: "same" }] : row[`${side}_spans`];
      return spans.some((span) => span.text) ? (
        <Words spans={spans} lang={lang} />
      ) : (
        nothing(t("compare.empty"))
      );
    }
    case "position": {
      const position = row[side];
      const moved = side === "original" ? null : row[`${side}_moved_m`];
      if (!position) return nothing(t("position.none"));
      return <p>{moved ? t("compare.moved", { distance: distance(moved) }) : coordinates(position)}</p>;
    }
    case "value": {
      const value = row[side];
      if (row.field === "language") return <p>{languageName(String(value))}</p>;
      return (
        <p>
          {typeof value === "number"
            ? distance(value)
            : t("station.default_title", { number: comparison.places[value] })}
        </p>
      );
    }
    case "path": {
      const path = row[side];
      if (!path) return nothing(t("path.none"));
      return (
        <div class="row">
          <Sketch summary={path} />
          {distance(path.length_m)}
        </div>
      );
    }
    case "file": {
      const words = row[side];
      if (words === null) return missing();
      return (
        <>
          {file(row.sha256)}
          {words && (
            <p class="prose" lang={lang} dir="auto">
              {words}
            </p>
          )}
        </>
      );
    }
    case "language": {
      const translation = row[side];
      if (!translation) return missing();
      const text = `${translation.title}\n${translation.description}`.trim();
      return text ? <Words spans={[{ text, state: "same" }]} lang={lang} /> : nothing(t("compare.empty"));
    }
    case "order":
      return <div class="file-order">{row[side].map((hash) => file(hash, row.mine.indexOf(hash) + 1))}</div>;
  }
}

function Words({ spans, lang }: { spans: Span[]; lang?: string }) {
  return (
    <p class="prose" lang={lang} dir="auto">
      {spans.map(({ text, state }) =>
        state === "same" ? text : state === "added" ? <ins>{text}</ins> : <del>{text}</del>,
      )}
    </p>
  );
}
