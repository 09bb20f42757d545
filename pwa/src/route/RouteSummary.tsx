import { Pencil } from "lucide-preact";
import { useState } from "preact/hooks";
import { call } from "../device/client";
import type { RouteCard, RouteView } from "../generated/device";
import { PlaceBadge, routeFacts } from "../home/RouteTile";
import { drawing } from "../paths/drawing";
import { ElevationProfile } from "../paths/ElevationProfile";
import { BasedOn } from "../publishing/copying";
import { ReadOnlyNote, StandingBadges, Verdicts } from "../publishing/standing";
import { explain, t } from "../shell/language";
import { links } from "../shell/navigation";
import { day } from "../shell/units";
import { Notice, ProblemNotice } from "../ui/Notice";
import { useAction } from "../ui/useAction";
import { PartingButton } from "./Parting";
import { RouteTools } from "./RouteTools";

export function RouteSummary({ route }: { route: RouteView }) {
  const { card } = route;
  const stationCount = route.fetched ? route.stations.length : card.station_count;
  const [expanded, setExpanded] = useState(false);
  const { id, content, place } = card;
  return (
    <header class={expanded ? "route-summary" : "route-summary brief"}>
      <div class="route-title">
        <h1>{content.title || t("station.untitled")}</h1>
        {card.can_edit_all && (
          <a
            class="button icon"
            href={links.edit(id, null)}
            aria-label={t("route.edit")}
            title={t("route.edit")}
          >
            <Pencil />
          </a>
        )}
        <PartingButton card={card} />
      </div>
      <p class="facts">
        <PlaceBadge card={card} />
        <StandingBadges card={card} />
        {routeFacts({ ...card, station_count: stationCount })}
      </p>
      {route.path && !drawing.value && <ElevationProfile path={route.path} />}
      {content.description && <p class="prose">{content.description}</p>}
      <BasedOn card={card} />
      <Verdicts card={card} />
      <ReadOnlyNote card={card} />
      {place === "lost" && <Notice tone="warning">{t("route.lost")}</Notice>}
      {card.offered && <Offer card={card} />}
      {card.lapses_at && <p class="quiet small">{t("lapse.on", { day: day(card.lapses_at) })}</p>}
      {place === "shared" && card.role === "viewer" && card.unsent > 0 && (
        <Notice tone="warning" action={<a href={links.unsent}>{t("unsent.title")}</a>}>
          {explain({ code: "view_only" })} {t("form.stays")}
        </Notice>
      )}
      {place === "shared" &&
        card.role !== "viewer" &&
        card.stage === "draft" &&
        card.editing !== "everything" && (
          <Notice>{t(`editing.${card.editing}_${card.mine ? "owner" : "member"}`)}</Notice>
        )}
      {card.copy_id && (
        <Notice action={<a href={links.route(card.copy_id)}>{t("route.open_copy")}</a>}>
          {t("route.has_copy")}
        </Notice>
      )}
      {card.waiting > 0 && (
        <Notice tone="warning" action={<a href={links.group(id)}>{t("door.show")}</a>}>
          {t("door.waiting", { count: card.waiting })}
        </Notice>
      )}
      <RouteTools route={route} expanded={expanded} onToggle={() => setExpanded(!expanded)} />
    </header>
  );
}

function Offer({ card: { id: resource_id, owner } }: { card: RouteCard }) {
  const action = useAction();
  const answer = (command: "accept_ownership" | "end_offer") =>
    action.run(() => call(command, { resource_id }));
  return (
    <>
      <Notice
        action={
          <div class="buttons">
            <button type="button" onClick={() => answer("end_offer")}>
              {t("heir.decline")}
            </button>
            <button type="button" class="primary" onClick={() => answer("accept_ownership")}>
              {t("heir.accept")}
            </button>
          </div>
        }
      >
        {t("heir.offered", { name: owner?.name })}
      </Notice>
      <ProblemNotice problem={action.problem} />
    </>
  );
}
