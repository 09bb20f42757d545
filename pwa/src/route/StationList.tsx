import { Camera, MapPinOff, Mic, Text } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import type { Person, StationCard } from "../generated/device";
import { Picture } from "../media/Picture";
import { type Message, t } from "../shell/language";
import { links } from "../shell/navigation";
import { languageName } from "../translations/languages";
import { Avatar } from "../ui/Avatar";

interface Props {
  routeId: string;
  stations: StationCard[];
  chosen: string | null;
}

/** Rows that are added in one frame, so that a long route opens without blocking the page. */
const ROWS_AT_ONCE = 60;

export function StationList({ routeId, stations, chosen }: Props) {
  const [count, setCount] = useState(ROWS_AT_ONCE);
  useEffect(() => {
    if (count < stations.length) setCount(count + ROWS_AT_ONCE);
  }, [count, stations.length]);
  return (
    <ol class="stations" aria-label={t("route.stations")}>
      {stations.slice(0, count).map((station, index) => (
        <Row
          key={station.id}
          routeId={routeId}
          station={station}
          number={index + 1}
          chosen={station.id === chosen}
        />
      ))}
    </ol>
  );
}

interface RowProps {
  routeId: string;
  station: StationCard;
  number: number;
  chosen: boolean;
}

/** Signals render a component that reads one, as `t` does, only when its props have changed. */
function Row({ routeId, station, number, chosen }: RowProps) {
  const untitled = t("station.untitled");
  return (
    <li>
      <a href={links.view(routeId, station.id)} aria-current={chosen ? "true" : undefined}>
        <span class="number">{number}</span>
        <span class="grow">
          <span class={station.removing ? "station-name removing" : "station-name"}>
            {station.title || untitled}
          </span>
          <span class="facts">
            {station.has_text && <Fact Icon={Text} label={t("field.text")} />}
            {station.photos > 0 && (
              <Fact
                Icon={Camera}
                count={station.photos}
                label={t("count.photos", { count: station.photos })}
              />
            )}
            {station.recordings > 0 && (
              <Fact
                Icon={Mic}
                count={station.recordings}
                label={t("count.recordings", { count: station.recordings })}
              />
            )}
            {!station.position && <Fact Icon={MapPinOff} label={t("position.none")} />}
            <Lack message="translation.missing" tags={station.untranslated} />
            <Lack message="translation.incomplete" tags={station.partly_translated} />
            {station.unsent && <span class="badge warning">{t("badge.unsent")}</span>}
            {station.editor && <Editor person={station.editor} />}
          </span>
        </span>
        {station.photo && <Picture key={station.photo} small routeId={routeId} hash={station.photo} alt="" />}
      </a>
    </li>
  );
}

function Fact({ Icon, count, label }: { Icon: typeof Text; count?: number; label: string }) {
  return (
    <span class="with-icon" role="img" aria-label={label} title={label}>
      <Icon />
      {count}
    </span>
  );
}

function Lack({ message, tags }: { message: Message; tags: string[] }) {
  if (!tags.length) return null;
  return <span class="badge lack">{t(message, { names: tags.map(languageName).join(", ") })}</span>;
}

export function Editor({ person }: { person: Person }) {
  return (
    <span class="editor with-icon">
      <Avatar person={person} />
      {person.mine ? t("station.editor_me") : t("station.editor", { name: person.name })}
    </span>
  );
}
