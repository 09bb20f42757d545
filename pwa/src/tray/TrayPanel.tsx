import { FolderInput, ImagePlus, Images, MapPinPlus } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { useQuery } from "../device/queries";
import type { RouteView, TrayGroup } from "../generated/device";
import { t } from "../shell/language";
import { FileButton } from "../ui/FileButton";
import { ProblemNotice, Waiting } from "../ui/Notice";
import { filesOf, GroupCard } from "./GroupCard";
import { IntakeNews } from "./IntakeNews";
import { intakes, takeIn } from "./intake";
import { PlaceButtons } from "./PlaceButtons";
import { piles, shownPile } from "./piles";
import { takesFiles } from "./TrayNotice";
import { type TrayActions, useTrayActions } from "./useTrayActions";

export function TrayPanel({ route }: { route: RouteView }) {
  const { card } = route;
  const [by, setBy] = useState<"place" | "time">("place");
  const [ticked, setTicked] = useState<string[]>([]);
  const [playing, setPlaying] = useState<string>();
  const { data: groups, problem } = useQuery("tray", { route_id: card.id, by });
  const files = groups?.flatMap(filesOf) ?? [];
  const selected = files.filter((file) => ticked.includes(file));
  const actions = useTrayActions(card, files.length);
  const running = intakes.value[card.id]?.running;
  useEffect(() => document.getElementById("tray-title")?.focus({ preventScroll: true }), []);
  useEffect(() => {
    piles.value = groups?.flatMap(({ position }) => (position ? [position] : [])) ?? [];
    return () => {
      piles.value = [];
      shownPile.value = null;
    };
  }, [groups]);
  const tick = (some: string[], on: boolean) =>
    setTicked(on ? [...selected, ...some] : selected.filter((file) => !some.includes(file)));
  // Android takes the position out of photos that are asked for as images, so this asks for any file.
  const picker = takesFiles(card) && (
    <FileButton multiple onFiles={(picked) => takeIn(card.id, picked)}>
      <ImagePlus />
      {t("tray.pick")}
    </FileButton>
  );
  return (
    <section class="panel tray" aria-labelledby="tray-title">
      <div class="panel-body">
        <div class="row">
          <h2 id="tray-title" class="grow" tabIndex={-1}>
            {t("tray.title")}
          </h2>
          {files.length > 0 && picker}
        </div>
        <IntakeNews routeId={card.id} />
        <ProblemNotice problem={problem} />
        {groups?.length === 0 && !running && (
          <div class="empty-state">
            <Images />
            <p>{takesFiles(card) ? t("tray.empty") : t("role.viewer_note")}</p>
            {picker}
          </div>
        )}
        {files.length > 0 && (
          <>
            <p class="quiet small">{t("tray.intro")}</p>

            <fieldset class="tray-by">
              <legend class="unseen">{t("tray.group_by")}</legend>
              {(["place", "time"] as const).map((way) => (
                <label key={way}>
                  <input type="radio" name="tray-by" checked={by === way} onChange={() => setBy(way)} />
                  {t(`tray.by_${way}`)}
                </label>
              ))}
            </fieldset>
          </>
        )}
        {!groups && !problem && <Waiting>{t("loading")}</Waiting>}
        {groups?.map((group) => (
          <GroupCard
            key={group.items[0].sha256}
            {...{ route, group, actions, selected, playing }}
            onTick={tick}
            onPlay={setPlaying}
          />
        ))}
      </div>
      {selected.length > 0 ? (
        <footer class="panel-footer">
          <div class="row">
            <b class="grow" role="status">
              {t("tray.selected", { count: selected.length })}
            </b>
            <button type="button" class="plain" onClick={() => setTicked([])}>
              {t("tray.select_none")}
            </button>
          </div>
          <PlaceButtons primary route={route} files={selected} actions={actions} />
        </footer>
      ) : (
        groups &&
        files.length > 0 &&
        !running && <AllGroups route={route} groups={groups} actions={actions} />
      )}
    </section>
  );
}

function AllGroups(props: { route: RouteView; groups: TrayGroup[]; actions: TrayActions }) {
  const { route, groups, actions } = props;
  const near = groups.filter((group) => group.nearby).length;
  const fresh = groups.length - near;
  const label = [
    fresh > 0 && t("tray.make_all", { count: fresh }),
    near > 0 && t(fresh ? "tray.join_rest" : "tray.join_all", { count: near }),
  ];
  const place = () =>
    actions.place(groups.map((group) => ({ files: filesOf(group), station_id: group.nearby })));
  if (!takesFiles(route.card)) {
    return (
      <footer class="panel-footer actions">
        <button type="button" class="primary" disabled={actions.busy} onClick={actions.moveToDraft}>
          <FolderInput />
          {t("tray.into_draft")}
        </button>
      </footer>
    );
  }
  if (!route.card.can_edit) return null;
  return (
    <footer class="panel-footer actions">
      <button type="button" class="primary" disabled={actions.busy} onClick={place}>
        <MapPinPlus />
        {label.filter(Boolean).join(", ")}
      </button>
    </footer>
  );
}
