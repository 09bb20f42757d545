import { Plus } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { useQuery } from "../device/queries";
import { online, useLive } from "../device/signal";
import { placing } from "../editing/PositionField";
import { RouteEditor } from "../editing/RouteEditor";
import { StationEditor } from "../editing/StationEditor";
import { addStation } from "../editing/useSession";
import { FieldPanel } from "../field/FieldPanel";
import type { RouteCard } from "../generated/device";
import { GroupDialog } from "../groups/GroupDialog";
import { HistoryPanel } from "../history/HistoryPanel";
import { drawing } from "../paths/drawing";
import { walk } from "../paths/walking";
import { dropUnusedMedia, erasures } from "../publishing/erasing";
import { PublishPanel } from "../publishing/PublishPanel";
import { t } from "../shell/language";
import { links, moveOn, place } from "../shell/navigation";
import { TrayPanel } from "../tray/TrayPanel";
import { Notice, ProblemNotice, Waiting } from "../ui/Notice";
import { complain } from "../ui/toasts";
import { Withdrawn } from "./Parting";
import { RouteMap } from "./RouteMap";
import { RouteSharing } from "./RouteSharing";
import { RouteSummary } from "./RouteSummary";
import { StationList } from "./StationList";
import { StationPanel } from "./StationPanel";

/** An address can be typed, and a role can change under an open form or dialog. */
function allows(card: RouteCard, step?: string): boolean {
  if (step === "edit") return card.role !== "viewer";
  return !["share", "group", "publish"].includes(step ?? "") || (card.mine && card.place !== "lost");
}

/** List, map and panel side by side on a desktop. A phone shows the map with either the list or the panel. */
export function RouteScreen({ routeId }: { routeId: string }) {
  const { data: route, problem } = useQuery("route", { route_id: routeId });
  const rest = place.value.slice(2);
  const stationId = rest[0] === "stations" ? rest[1] : null;
  const [asked, changeId] = stationId ? rest.slice(2) : rest;
  const step = !route || allows(route.card, asked) ? asked : undefined;
  useEffect(() => {
    if (step === asked) return;
    const isListed = route?.stations.some(({ id }) => id === stationId);
    // A viewer who has unsent work is told why it cannot go, on the route's own screen.
    moveOn(links.view(routeId, isListed && !route?.card.unsent ? stationId : null));
  }, [step, asked]);
  useLive(routeId, route?.card.place === "shared");
  useEffect(() => {
    if (route?.card.version) dropUnusedMedia(routeId).catch(console.warn);
  }, [route?.card.version]);
  useEffect(() => {
    if (route) document.title = `${route.card.content.title} – Trailkeep`;
    return () => {
      document.title = "Trailkeep";
    };
  }, [route?.card.content.title]);

  if (!route) {
    return (
      <main class="page narrow">
        <ProblemNotice problem={problem} />
        {problem ? (
          <div class="buttons">
            <a class="button" href={links.home}>
              {t("home.back")}
            </a>
          </div>
        ) : (
          <Waiting>{t("loading")}</Waiting>
        )}
      </main>
    );
  }
  const { card, stations, fetched } = route;
  if (card.withdrawn) return <Withdrawn card={card} />;
  const editing = step === "edit";
  const looks = [
    (stationId || (step && step !== "group" && step !== "share")) && "with-panel",
    editing && "editing",
    (placing.value || drawing.value) && "map-alone",
  ];
  return (
    <main class={`route ${looks.filter(Boolean).join(" ")}`}>
      <RouteMap route={route} chosen={stationId} />
      <div class="panel list">
        <div class="panel-body">
          <RouteSummary route={route} />
          {!fetched &&
            card.place !== "lost" &&
            (online.value ? <Waiting>{t("loading")}</Waiting> : <Notice>{t("route.not_fetched")}</Notice>)}
          {fetched && !stations.length && card.can_edit && <p class="quiet">{t("route.no_stations")}</p>}
          <StationList routeId={routeId} stations={stations} chosen={stationId} />
        </div>
        {card.can_edit && (
          <footer class="panel-footer actions">
            <button
              type="button"
              class={stationId || editing ? undefined : "primary"}
              onClick={() => addStation(routeId, stations.length + 1).catch(complain)}
            >
              <Plus />
              {t("station.add")}
            </button>
          </footer>
        )}
      </div>
      {stationId && editing && (
        <StationEditor
          key={`${stationId}/${changeId}`}
          route={route}
          stationId={stationId}
          changeId={changeId}
        />
      )}
      {step === "history" && (
        <HistoryPanel key={`${stationId}/${erasures.value}`} route={route} stationId={stationId} />
      )}
      {step === "publish" && <PublishPanel route={route} />}
      {step === "tray" && <TrayPanel route={route} />}
      {step === "field" && <FieldPanel route={route} />}
      {stationId && !step && <StationPanel route={route} stationId={stationId} />}
      {!stationId &&
        editing &&
        (walk.value?.routeId === routeId ? (
          <section class="panel">
            <div class="panel-body">
              <Notice>{t("walk.first")}</Notice>
            </div>
          </section>
        ) : (
          <RouteEditor key={changeId} route={route} changeId={changeId} />
        ))}
      {step === "share" && <RouteSharing card={card} />}
      {step === "group" && <GroupDialog card={card} onClose={() => moveOn(links.route(routeId))} />}
    </main>
  );
}
