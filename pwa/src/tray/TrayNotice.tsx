import { call } from "../device/client";
import { useQuery } from "../device/queries";
import type { RouteCard, TrayCard } from "../generated/device";
import { t } from "../shell/language";
import { links } from "../shell/navigation";
import { Notice } from "../ui/Notice";

const countIn = (trays: TrayCard[], routeId: string) =>
  trays.find((tray) => tray.route_id === routeId)?.files ?? 0;

export const useTrayCount = (routeId: string) => countIn(useQuery("trays", {}).data ?? [], routeId);

/** For the question before a route is deleted. Empty if its tray is. */
export async function trayWarning(routeId: string): Promise<string> {
  const count = countIn(await call("trays", {}), routeId);
  return count ? t("tray.deleted_too", { count }) : "";
}

export function TrayNotice({ tray: { route_id, title, files } }: { tray: TrayCard }) {
  return (
    <Notice action={<a href={links.tray(route_id)}>{t("tray.open")}</a>}>
      {t("tray.waiting", { count: files, name: title })}
    </Notice>
  );
}

/** For the question before a draft is sent: `moves` if it becomes a group. */
export function TrayStays({ draftId, moves }: { draftId: string; moves: boolean }) {
  const count = useTrayCount(draftId);
  return count ? <Notice>{t(moves ? "tray.moves_along" : "tray.stays", { count })}</Notice> : null;
}

/** False where its files could never join the route. They can move into a draft instead. */
export const takesFiles = ({ place, role }: RouteCard) => place !== "lost" && role !== "viewer";
