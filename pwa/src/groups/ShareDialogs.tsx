/** Before a local draft leaves the device, the app says what will be sent, and asks. */
import { Camera, Footprints, MapPin, Mic, Weight } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { call } from "../device/client";
import { useQuery } from "../device/queries";
import type { RouteCard } from "../generated/device";
import { sendMany } from "../outbox/sending";
import { t } from "../shell/language";
import { go, links } from "../shell/navigation";
import { distance, size } from "../shell/units";
import { TrayStays } from "../tray/TrayNotice";
import { Dialog } from "../ui/Dialog";
import { ProblemNotice } from "../ui/Notice";
import { complain } from "../ui/toasts";
import { useAction } from "../ui/useAction";

export function AddStationsDialog({ draftId, onClose }: { draftId: string; onClose(): void }) {
  const routes = useQuery("routes", {}).data?.filter((route) => route.place === "shared" && route.can_edit);
  const [into, setInto] = useState<RouteCard>();
  const action = useAction();
  const add = (routeId: string) =>
    action.run(
      () => call("add_stations", { draft_id: draftId, into: routeId }),
      (changeIds) => {
        go(links.route(routeId));
        sendMany(changeIds).catch(complain);
      },
    );
  return (
    <Dialog title={t("add.title")} onClose={onClose}>
      {into ? (
        <>
          <p>{t("cargo.add", { name: into.content.title })}</p>
          <ProblemNotice problem={action.problem} />
          <Cargo
            draftId={draftId}
            into={into.id}
            yes={t("add.yes")}
            onAgree={() => add(into.id)}
            onClose={onClose}
          />
        </>
      ) : (
        <div class="stack">
          {routes && <p>{t(routes.length ? "add.choose" : "add.none")}</p>}
          {routes?.map((route) => (
            <button type="button" key={route.id} onClick={() => setInto(route)}>
              {route.content.title}
            </button>
          ))}
        </div>
      )}
    </Dialog>
  );
}

interface CargoProps {
  draftId: string;
  into: string | null;
  yes: string;
  busy?: boolean;
  onAgree(): void;
  /** A second way to agree. */
  other?: { label: string; onAgree(): void };
  onClose(): void;
  children?: ComponentChildren;
}

export function Cargo({ draftId, into, yes, busy, onAgree, other, onClose, children }: CargoProps) {
  const { data: cargo, problem } = useQuery("cargo", { draft_id: draftId, into });
  const disabled = busy || !cargo || Boolean(into && !cargo.stations);
  return (
    <>
      <ProblemNotice problem={problem} />
      {cargo && (
        <ul class="inventory">
          {cargo.path_length_m !== null && (
            <li>
              <Footprints /> {t("count.path", { distance: distance(cargo.path_length_m) })}
            </li>
          )}
          <li>
            <MapPin /> {t("count.stations", { count: cargo.stations })}
          </li>
          <li>
            <Camera /> {t("count.photos", { count: cargo.photos })}
          </li>
          <li>
            <Mic /> {t("count.recordings", { count: cargo.recordings })}
          </li>
          <li>
            <Weight /> {t("cargo.size", { size: size(cargo.bytes) })}
          </li>
        </ul>
      )}
      <TrayStays draftId={draftId} moves={!into} />
      {children}
      <div class="actions">
        <button type="button" onClick={onClose}>
          {t("cancel")}
        </button>
        {other && (
          <button type="button" disabled={disabled} onClick={other.onAgree}>
            {other.label}
          </button>
        )}
        <button type="button" class="primary" disabled={disabled} onClick={onAgree}>
          {yes}
        </button>
      </div>
    </>
  );
}
