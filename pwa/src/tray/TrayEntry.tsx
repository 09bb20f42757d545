import "./tray.css";
import { Images } from "lucide-preact";
import { openSession } from "../editing/useSession";
import { isRouteFile } from "../files/adding";
import type { RouteView } from "../generated/device";
import { t } from "../shell/language";
import { go, links, place } from "../shell/navigation";
import { DropZone } from "./DropZone";
import { IntakeNews } from "./IntakeNews";
import { intakes, takeIn } from "./intake";
import { takesFiles, useTrayCount } from "./TrayNotice";

export function TrayEntry({ route }: { route: RouteView }) {
  const { id, can_edit } = route.card;
  const count = useTrayCount(id);
  const receive = (files: File[]) => {
    void takeIn(id, files);
    if (!openSession.value && !files.every(isRouteFile)) go(links.tray(id));
  };
  return (
    <>
      {(can_edit || count > 0) && (
        <a class="button" href={links.tray(id)}>
          <Images />
          {t(count ? "tray.title" : "tray.entry")}
          {count > 0 && <span class="badge warning">{t("tray.badge", { count })}</span>}
        </a>
      )}
      {intakes.value[id]?.running && place.value[2] !== "tray" && <IntakeNews routeId={id} />}
      {takesFiles(route.card) && <DropZone onFiles={receive} />}
    </>
  );
}
