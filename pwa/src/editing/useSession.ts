import { signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { call } from "../device/client";
import type { Form } from "../generated/device";
import { t } from "../shell/language";
import { forgetPlace, go, links, moveOn } from "../shell/navigation";
import { chosen } from "../translations/languages";
import { confirm } from "../ui/questions";
import { complain, toast } from "../ui/toasts";
import { Session } from "./session";
import { withTakeover } from "./takeover";

export const openSession = signal<Session | undefined>(undefined);

let closing: Promise<unknown> = Promise.resolve();
let newStation: Form | undefined;
let earlierVersion: Form["content"] | undefined;

/** Resolves once the form that was last open has let go of its change. */
export const formClosed = () => closing;

export async function addStation(routeId: string, number: number): Promise<void> {
  const title = t("station.default_title", { number });
  newStation = await call("new_station", { route_id: routeId, title, position: null });
  chosen.value = undefined; // A station begins in the main language.
  go(links.edit(routeId, newStation.station_id));
}

/** Opens the form with an earlier version entered into it. Sending it is up to the person. */
export function editFrom(routeId: string, stationId: string | null, content: Form["content"]): void {
  earlierVersion = content;
  go(links.edit(routeId, stationId));
}

async function enter(session: Session, content: Form["content"]): Promise<void> {
  const question = {
    title: t("get.title"),
    text: t("history.replace_text"),
    yes: t("get.yes"),
    destroys: true,
  };
  if ((await call("form_state", { form_id: session.form.id })).unsent && !(await confirm(question))) return;
  session.removed.value = false;
  // A rank means something only beside the ranks that the other stations had at the time.
  const present = session.content.value;
  await session.change(
    present.kind === "station" && content.kind === "station" ? { ...content, rank: present.rank } : content,
  );
  toast(t("history.entered"), "info");
}

async function open(routeId: string, stationId: string | null, changeId?: string): Promise<Form | undefined> {
  const made = newStation;
  newStation = undefined;
  await closing;
  if (made?.station_id === stationId) return made;
  return withTakeover((take_over) =>
    call("open_form", { route_id: routeId, station_id: stationId, change_id: changeId ?? null, take_over }),
  );
}

export function endSession(session: Session): Promise<unknown> {
  if (openSession.value === session) {
    openSession.value = undefined;
    closing = session.close().catch(complain);
    forgetPlace();
  }
  return closing;
}

/** The form for a station, or for the route itself. It is open for as long as the component is shown. */
export function useSession<C extends Form["content"]>(
  routeId: string,
  stationId: string | null,
  changeId?: string,
) {
  const [session, setSession] = useState<Session<C>>();
  useEffect(() => {
    const version = earlierVersion;
    earlierVersion = undefined;
    let shown = true;
    let opened: Session | undefined;
    const opening = open(routeId, stationId, changeId)
      .catch(complain)
      .then((form) => {
        if (!form) return shown && moveOn(links.view(routeId, stationId));
        if (!shown) return call("close_form", { form_id: form.id });
        const made = new Session<C>(form);
        opened = openSession.value = made as unknown as Session;
        setSession(made);
        if (version) enter(opened, version).catch(complain);
      });
    return () => {
      shown = false;
      if (opened) void endSession(opened);
      else closing = opening;
    };
  }, [routeId, stationId, changeId]);
  return session;
}
