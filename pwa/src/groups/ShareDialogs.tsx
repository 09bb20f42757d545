/** The two ways in which a local draft leaves the device. Both say what will be sent, and ask. */
import { Camera, Footprints, MapPin, Mic, Weight } from "lucide-preact";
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
import { CodeChooser } from "./CodeChooser";

export function StartGroupDialog({ card, onClose }: { card: RouteCard; onClose(): void }) {
  const [agreed, setAgreed] = useState(card.place !== "local");
  if (!agreed) {
    return (
      <Dialog key="cargo" title={t("group.start")} onClose={onClose}>
        <p>{t("cargo.start")}</p>
        <Cargo
          draftId={card.id}
          into={null}
          yes={t("cargo.choose_code")}
          onAgree={() => setAgreed(true)}
          onClose={onClose}
        />
      </Dialog>
    );
  }
  return (
    <CodeChooser
      store={(code) => call("start_group", { route_id: card.id, code })}
      onStored={(routeId) => {
        onClose();
        if (routeId) go(links.group(routeId));
      }}
      onClose={onClose}
    />
  );
}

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
  onAgree(): void;
  onClose(): void;
}

export function Cargo({ draftId, into, yes, onAgree, onClose }: CargoProps) {
  const { data: cargo, problem } = useQuery("cargo", { draft_id: draftId, into });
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
      <div class="actions">
        <button type="button" onClick={onClose}>
          {t("cancel")}
        </button>
        <button
          type="button"
          class="primary"
          disabled={!cargo || Boolean(into && !cargo.stations)}
          onClick={onAgree}
        >
          {yes}
        </button>
      </div>
    </>
  );
}
