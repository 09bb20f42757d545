import { signal } from "@preact/signals";
import { MapPinOff, Send } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { call } from "../device/client";
import { TextField } from "../editing/TextField";
import type { Hurdles, Outlook, RouteView } from "../generated/device";
import { names, unsentOf } from "../sharing/parts";
import { usePolled } from "../sharing/usePolled";
import { explain, t } from "../shell/language";
import { links } from "../shell/navigation";
import { Notice, ProblemNotice } from "../ui/Notice";
import { useAction } from "../ui/useAction";

const UNPLACED_SHOWN = 10;

/** By route. They outlast a visit to a station, while the confirmations have to be given afresh. */
const choices = signal<Record<string, { credit: string; allow_copies: boolean }>>({});

interface Props {
  route: RouteView;
  outlook: Outlook;
  /** The link to the preview. */
  children(looked: () => void): ComponentChildren;
}

export function SubmitForm({ route, outlook: { step, hurdles, version }, children }: Props) {
  const { id, publication } = route.card;
  const { credit = "", allow_copies = true } = choices.value[id] ?? publication;
  const choose = (more: object) => {
    choices.value = { ...choices.value, [id]: { credit, allow_copies, ...more } };
  };
  // The version that the owner has previewed or vouched for. Others' saves arrive live, and must not move it.
  const [seen, setSeen] = useState<number | null>(null);
  const [vouched, setVouched] = useState({ has_rights: false, has_consent: false });
  const outdated = seen !== null && seen !== version;
  const action = useAction();
  const submit = () =>
    call("submit", { route_id: id, submission: { credit, allow_copies, ...vouched, version: seen } });
  return (
    <>
      <p>{t(publication.live ? "publish.intro_next" : "publish.intro")}</p>
      {step === "complete" && <HurdleList routeId={id} hurdles={hurdles} />}
      {children(() => setSeen(version))}
      {step === "submit" && (
        <>
          <div>
            <TextField label={t("publish.credit")} value={credit} onInput={(credit) => choose({ credit })} />
            <p class="quiet small">{t("publish.credit_hint")}</p>
          </div>
          <Tick
            label={t("publish.allow_copies")}
            checked={allow_copies}
            onChange={(allow_copies) => choose({ allow_copies })}
          />
          <fieldset>
            <legend>{t("publish.confirm")}</legend>
            {(["has_rights", "has_consent"] as const).map((name) => (
              <Tick
                key={name}
                label={t(`publish.${name}`)}
                checked={vouched[name]}
                onChange={(checked) => {
                  setVouched({ ...vouched, [name]: checked });
                  setSeen(seen ?? version);
                }}
              />
            ))}
          </fieldset>
          <OthersAtWork route={route} />
          {outdated && <Notice tone="warning">{t("publish.outdated")}</Notice>}
          {action.problem?.code !== "changed_since_preview" && <ProblemNotice problem={action.problem} />}
          <button
            type="button"
            class="primary"
            disabled={action.busy || outdated}
            onClick={() => action.run(submit)}
          >
            <Send />
            {t("publish.submit")}
          </button>
        </>
      )}
    </>
  );
}

function HurdleList({ routeId, hurdles }: { routeId: string; hurdles: Hurdles }) {
  const { unsent, tray_files, unplaced, no_stations } = hurdles;
  return (
    <>
      <h3>{t("publish.hurdles")}</h3>
      {unsent > 0 && (
        <Notice action={<a href={links.unsent}>{t("unsent.title")}</a>}>
          {t("publish.unsent", { count: unsent })}
        </Notice>
      )}
      {tray_files > 0 && (
        <Notice action={<a href={links.tray(routeId)}>{t("tray.open")}</a>}>
          {t("publish.tray", { count: tray_files })}
        </Notice>
      )}
      {no_stations && <Notice>{explain({ code: "no_stations" })}</Notice>}
      {unplaced.length > 0 && (
        <Notice>
          {t("publish.unplaced", { count: unplaced.length })}
          <ul class="unplaced">
            {unplaced.slice(0, UNPLACED_SHOWN).map(({ id, title }) => (
              <li key={id}>
                <a class="with-icon" href={links.edit(routeId, id)}>
                  <MapPinOff />
                  {title || t("station.untitled")}
                </a>
              </li>
            ))}
            {unplaced.length > UNPLACED_SHOWN && <li>…</li>}
          </ul>
        </Notice>
      )}
    </>
  );
}

/** Submitting does not wait for them, but shuts their work out. */
function OthersAtWork({ route: { card, stations } }: { route: RouteView }) {
  const sharing = usePolled(() => call("sharing", { resource_id: card.id })).data;
  const unsent = sharing && unsentOf(sharing.people, sharing);
  const open = stations.flatMap(({ title, editor }) => (editor ? { name: `${title} (${editor.name})` } : []));
  return (
    <>
      {unsent && <Notice tone="warning">{unsent}</Notice>}
      {open.length > 0 && <Notice tone="warning">{t("publish.open_stations", { list: names(open) })}</Notice>}
    </>
  );
}

interface TickProps {
  label: string;
  checked: boolean;
  onChange(checked: boolean): void;
}

function Tick({ label, checked, onChange }: TickProps) {
  return (
    <label class="tick">
      <input type="checkbox" checked={checked} onChange={(event) => onChange(event.currentTarget.checked)} />
      {label}
    </label>
  );
}
