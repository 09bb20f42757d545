import { Cloud, CloudOff, CloudUpload, Eye, Smartphone, Users } from "lucide-preact";
import type { RouteCard, Tile } from "../generated/device";
import { Sketch } from "../map/Sketch";
import { StandingBadges, verdictsOn } from "../publishing/standing";
import { names } from "../sharing/parts";
import { t } from "../shell/language";
import { links } from "../shell/navigation";
import { age, day, distance } from "../shell/units";

const ICONS = {
  local: Smartphone,
  queued: CloudUpload,
  shared: Cloud,
  group: Users,
  viewer: Eye,
  lost: CloudOff,
};

export function PlaceBadge({ card }: { card: RouteCard }) {
  const shared = card.role === "viewer" ? "viewer" : card.group_open ? "group" : "shared";
  const place = card.place === "shared" ? shared : card.place;
  const Icon = ICONS[place];
  return (
    <span class={`badge ${place}`}>
      <Icon />
      {t(`place.${place}`)}
    </span>
  );
}

export function routeFacts({ content, station_count, owner }: RouteCard): string {
  const facts = [
    t("count.stations", { count: station_count }),
    content.path && distance(content.path.length_m),
    owner && !owner.mine && t("route.by", { name: owner.name }),
  ];
  return facts.filter(Boolean).join(" · ");
}

/** From then on, the list warns that a guest's route is about to go to the trash. */
const WARNING_S = 60 * 24 * 3600;

function lastChange({ changed_by: person, changed_at }: RouteCard): string {
  const message = !person ? "home.changed" : person.mine ? "home.changed_by_me" : "home.changed_by";
  return t(message, { name: person?.name, age: age(changed_at) });
}

export function RouteTile({ card, stations }: Tile) {
  return (
    <li>
      <a class="card tile" href={links.route(card.id)}>
        <Sketch summary={card.content.path} />
        <span class="grow">
          <span class="tile-title">{card.content.title || t("station.untitled")}</span>
          <span class="facts">{routeFacts(card)}</span>
          <span class="facts">{lastChange(card)}</span>
          {stations.length > 0 && (
            <span class="small">{t("search.in", { list: names(stations.map((name) => ({ name }))) })}</span>
          )}
          <span class="facts">
            <PlaceBadge card={card} />
            <StandingBadges card={card} />
            {card.offered && <span class="badge warning">{t("heir.badge")}</span>}
            {card.lapses_at && card.lapses_at < Date.now() / 1000 + WARNING_S && (
              <span class="badge warning">{t("lapse.soon", { day: day(card.lapses_at) })}</span>
            )}
            {card.unsent > 0 && (
              <span class="badge warning">{t("status.unsent", { count: card.unsent })}</span>
            )}
          </span>
          {verdictsOn(card).map(({ kind, reason }) => (
            <span key={kind} class="verdict small">
              {reason}
            </span>
          ))}
        </span>
      </a>
    </li>
  );
}
