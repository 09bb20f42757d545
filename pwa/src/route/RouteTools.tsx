import { ChevronDown, ChevronUp, Globe, History, ListPlus, Share2, Spline, Users } from "lucide-preact";
import { useState } from "preact/hooks";
import { FieldEntry } from "../field/FieldEntry";
import { ExportButton } from "../files/ExportButton";
import type { RouteView } from "../generated/device";
import { AddStationsDialog } from "../groups/ShareDialogs";
import { t } from "../shell/language";
import { links } from "../shell/navigation";
import { SortButton } from "../tray/SortButton";
import { TrayEntry } from "../tray/TrayEntry";
import { useTrayCount } from "../tray/TrayNotice";

interface Props {
  route: RouteView;
  expanded: boolean;
  onToggle(): void;
}

/** On a phone, the rare ones wait behind "More". They stay mounted, since they hold dialogs and the drop zone. */
export function RouteTools({ route, expanded, onToggle }: Props) {
  const { id, content, place, mine, copy_id, walking, group_open, can_edit_all } = route.card;
  const [adding, setAdding] = useState(false);
  const inTray = useTrayCount(id);
  const canShare = mine && place !== "lost" && !copy_id && !walking;
  const hasGroup = mine && group_open && place === "shared";
  const tray = <TrayEntry route={route} />;
  const share = canShare && (
    <a class="button" href={links.share(id)}>
      <Share2 />
      {t("share.button")}
    </a>
  );
  return (
    <div class="tool-row route-tools">
      {hasGroup ? (
        <a class="button" href={links.group(id)}>
          <Users />
          {t("group.show")}
        </a>
      ) : (
        share
      )}
      {(!canShare || inTray > 0) && tray}
      <FieldEntry route={route} />
      {canShare && (
        <a class="button" href={links.publish(id)}>
          <Globe />
          {t("publish.title")}
        </a>
      )}
      <button type="button" class="more" aria-expanded={expanded} onClick={onToggle}>
        {expanded ? <ChevronUp /> : <ChevronDown />}
        {t("route.more")}
      </button>
      <div class="rare">
        {hasGroup && share}
        {canShare && !inTray && tray}
        {!content.path && can_edit_all && !walking && (
          <a class="button" href={links.edit(id, null)}>
            <Spline />
            {t("path.add")}
          </a>
        )}
        <SortButton route={route} />
        {!walking && <ExportButton route={route} />}
        {place === "shared" && (
          <a class="button" href={links.history(id, null)} aria-label={t("history.of_route")}>
            <History />
            {t("history.title")}
          </a>
        )}
        {place === "local" && route.stations.length > 0 && (
          <button type="button" onClick={() => setAdding(true)}>
            <ListPlus />
            {t("add.title")}
          </button>
        )}
      </div>
      {adding && <AddStationsDialog draftId={id} onClose={() => setAdding(false)} />}
    </div>
  );
}
