import { ChevronLeft, ChevronRight, History, Pencil } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { useQuery } from "../device/queries";
import type { RouteView } from "../generated/device";
import { EraseButton } from "../publishing/erasing";
import { ReadOnlyNote } from "../publishing/standing";
import { t } from "../shell/language";
import { links } from "../shell/navigation";
import { age } from "../shell/units";
import { LanguageSwitch } from "../translations/LanguageSwitch";
import { languageName, shownLanguage } from "../translations/languages";
import { Notice, ProblemNotice } from "../ui/Notice";
import { StationBody } from "./StationBody";
import { Editor } from "./StationList";

export function StationPanel({ route, stationId }: { route: RouteView; stationId: string }) {
  const { card, stations } = route;
  const { data: station, problem } = useQuery("station", { route_id: card.id, station_id: stationId });
  const index = stations.findIndex((other) => other.id === stationId);
  const editor = stations[index]?.editor;
  useEffect(() => document.getElementById("station-title")?.focus({ preventScroll: true }), [station?.id]);
  const step = (by: number, label: string, Icon: typeof ChevronLeft) =>
    index >= 0 &&
    stations[index + by] && (
      <a class="button icon" aria-label={label} href={links.view(card.id, stations[index + by].id)}>
        <Icon />
      </a>
    );
  if (!station) {
    return (
      <section class="panel">
        <div class="panel-body">
          <ProblemNotice problem={problem} />
        </div>
      </section>
    );
  }
  const [main, tag] = [card.content.language, shownLanguage(route)];
  const translated = station.translated.find((each) => each.language === tag);
  const langOf = (part: string) => (translated?.parts.includes(part) ? translated.language : main);
  const { changed } = station;
  const { content } = translated ?? station;
  const canEdit = station.mine ? card.can_edit : card.can_edit_all;
  const isBlank = !content.text && !content.photos.length && !content.recordings.length;
  return (
    <section class="panel" aria-labelledby="station-title">
      <div class="panel-body">
        <div class="row">
          <p class="eyebrow grow">{t("station.number_of", { number: index + 1, total: stations.length })}</p>
          {step(-1, t("station.previous"), ChevronLeft)}
          {step(1, t("station.next"), ChevronRight)}
        </div>
        <LanguageSwitch route={route} />
        <h2 id="station-title" class="station-title" lang={langOf("title")} dir="auto" tabIndex={-1}>
          {content.title || t("station.untitled")}
        </h2>
        {editor && <Editor person={editor} />}
        {station.change_id && (
          <Notice action={<a href={links.unsent}>{t("unsent.title")}</a>}>
            {t(station.removing ? "station.removal_unsent" : "station.unsent")}
          </Notice>
        )}
        <ReadOnlyNote card={card} />
        {isBlank && canEdit && <p class="quiet">{t("station.blank")}</p>}
        {!canEdit && card.place === "shared" && card.role !== "viewer" && card.editing !== "everything" && (
          <p class="quiet small">{t(`editing.${card.editing}_member`)}</p>
        )}
        {tag && !translated?.complete && (
          <Notice>
            {t(translated ? "translation.partial" : "translation.none", { name: languageName(main) })}
          </Notice>
        )}
        <StationBody routeId={card.id} content={content} langOf={langOf} />
        {changed && (
          <p class="quiet small">{t("station.saved_by", { name: changed.name, age: age(changed.at) })}</p>
        )}
        {!station.change_id && <EraseButton routeId={card.id} content={station.content} />}
      </div>
      {(canEdit || (card.mine && changed)) && (
        <footer class="panel-footer actions">
          {changed && (
            <a class="button" href={links.history(card.id, stationId)}>
              <History />
              {t("history.title")}
            </a>
          )}
          {canEdit && (
            <a class="button primary" href={links.edit(card.id, stationId)}>
              <Pencil />
              {t("edit")}
            </a>
          )}
        </footer>
      )}
    </section>
  );
}
