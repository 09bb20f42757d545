import { RotateCcw, X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { call } from "../device/client";
import { editFrom } from "../editing/useSession";
import type { RouteCard, RouteView, Entry as Version } from "../generated/device";
import { EraseButton } from "../publishing/erasing";
import { StationBody } from "../route/StationBody";
import { t } from "../shell/language";
import { go, links } from "../shell/navigation";
import { distance, moment } from "../shell/units";
import { partName } from "../translations/languages";
import { Translations } from "../translations/Translations";
import { ProblemNotice, Waiting } from "../ui/Notice";
import { complain, toast } from "../ui/toasts";
import { useHistory } from "./useHistory";

/** A station's versions or, with no station, the route's own and its removed stations. */
export function HistoryPanel({
  route: { card, stations },
  stationId,
}: {
  route: RouteView;
  stationId: string | null;
}) {
  const canEdit = stations.some(({ id, mine }) => mine && id === stationId)
    ? card.can_edit
    : card.can_edit_all;
  const route_id = card.id;
  const versions = useHistory(card.version, (before) =>
    call("versions", { route_id, station_id: stationId, before }),
  );
  const restore = async ({ content }: Version) => {
    if (content.kind === "route") await call("fetch_path_of", { route_id, content });
    editFrom(route_id, stationId, content);
  };
  return (
    <section class="panel" aria-label={t("history.title")}>
      <div class="panel-body">
        <div class="row">
          <h2 class="grow">{t("history.title")}</h2>
          <a class="button icon" aria-label={t("close")} href={links.view(route_id, stationId)}>
            <X />
          </a>
        </div>
        {!stationId && <RemovedStations card={card} />}
        <h3 class="eyebrow">{t(stationId ? "history.station" : "history.route")}</h3>
        <Versions routeId={route_id} list={versions}>
          {(version, index) =>
            canEdit &&
            index > 0 && (
              <button type="button" onClick={() => restore(version).catch(complain)}>
                <RotateCcw />
                {t("history.restore")}
              </button>
            )
          }
        </Versions>
      </div>
    </section>
  );
}

function RemovedStations({ card }: { card: RouteCard }) {
  const route_id = card.id;
  const removed = useHistory(card.version, (before) => call("removed_stations", { route_id, before }));
  if (!removed.history?.versions.length) return null;
  const bringBack = (station_id: string) =>
    removed.run(
      () => call("bring_back", { route_id, station_id }),
      () => {
        toast(t("history.back"));
        go(links.view(route_id, station_id));
      },
    );
  return (
    <>
      <h3 class="eyebrow">{t("history.removed_stations")}</h3>
      <Versions routeId={route_id} list={removed}>
        {({ station_id }) =>
          card.can_edit &&
          station_id && (
            <button type="button" onClick={() => bringBack(station_id)}>
              <RotateCcw />
              {t("history.bring_back")}
            </button>
          )
        }
      </Versions>
    </>
  );
}

interface VersionsProps {
  routeId: string;
  list: ReturnType<typeof useHistory>;
  children(version: Version, index: number): ComponentChildren;
}

function Versions({ routeId, list: { history, busy, problem, more }, children }: VersionsProps) {
  return (
    <>
      <ol class="stack versions">
        {history?.versions.map((version, index) => (
          <Entry
            key={`${version.version}/${version.kind === "set_aside" ? index : 0}`}
            routeId={routeId}
            version={version}
            current={index === 0 && version.kind === "saved"}
          >
            {children(version, index)}
          </Entry>
        ))}
      </ol>
      <ProblemNotice problem={problem} />
      {busy && <Waiting>{t("loading")}</Waiting>}
      {!busy && history?.more_before && (
        <button type="button" onClick={() => more(history)}>
          {t("history.more")}
        </button>
      )}
    </>
  );
}

function Entry({
  routeId,
  version,
  current,
  children,
}: {
  routeId: string;
  version: Version;
  current: boolean;
  children: ComponentChildren;
}) {
  const { content, saved, kind, fields } = version;
  const [open, setOpen] = useState(false);
  const words = content.kind === "station" ? content.text : content.description;
  return (
    <li class="card">
      <details onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary>
          {content.title || t("station.untitled")}
          <span class="facts">
            {saved.name}, {moment(saved.at)}
            {kind !== "saved" && <span class="badge warning">{t(`history.${kind}`)}</span>}
            {current && <span class="badge">{t("compare.current")}</span>}
          </span>
          {kind !== "removed" && fields.length > 0 && (
            <span class="facts">
              {t("change.station_changed")}: {fields.map(partName).join(", ")}
            </span>
          )}
          {!open && <span class="excerpt">{words.slice(0, 200)}</span>}
        </summary>
        {open && (
          <div class="stack">
            {content.kind === "station" ? (
              <StationBody routeId={routeId} content={content} />
            ) : (
              <>
                <p class="prose">{content.description}</p>
                <p class="quiet small">
                  {content.path
                    ? t("count.path", { distance: distance(content.path.length_m) })
                    : t("path.none")}
                </p>
              </>
            )}
            <Translations routeId={routeId} content={content} />
            {children}
            {content.kind === "station" && <EraseButton routeId={routeId} content={content} />}
          </div>
        )}
      </details>
    </li>
  );
}
