/** Tells Python when to look at the server. Looking never sends anyone's changes. */
import { computed, effect } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { call } from "./client";
import { coalesced, status } from "./queries";

const WITHOUT_SIGNAL_MS = 2_000;
const WITH_SIGNAL_MS = 30_000;
const REPORT_PAUSE_MS = 1_000;

export const online = computed(() => status.value?.online ?? true);

export async function watchSignal(): Promise<void> {
  let lookedAt = 0;
  const report = coalesced(() => call("report_unsent", {}), REPORT_PAUSE_MS);
  computed(() => [status.value?.unsent, status.value?.in_trays, status.value?.walking].join()).subscribe(
    () => void report(),
  );
  const look = coalesced(async () => {
    await call("catch_up", {});
    lookedAt = Date.now();
    void report();
  });
  const lookIfVisible = () => document.hidden || look();
  // These events are only hints: the browser says "online" on a network that leads nowhere.
  addEventListener("online", look);
  addEventListener("offline", look);
  document.addEventListener("visibilitychange", lookIfVisible);
  setInterval(() => {
    if (!online.value || Date.now() - lookedAt > WITH_SIGNAL_MS) lookIfVisible();
  }, WITHOUT_SIGNAL_MS);
  await call("tidy", {});
  await look();
  const session = computed(() => online.value && status.value?.profile.me?.sessions[0]);
  effect(() => (session.value ? listen("/api/me/live", look) : undefined));
  await call("sweep_files", {});
}

/** Calls back on each message, and whenever the socket closes. Gives the way to stop. */
function listen(path: string, heard: () => unknown): () => void {
  let socket: WebSocket;
  let retry: ReturnType<typeof setTimeout>;
  const open = () => {
    socket = new WebSocket(location.origin.replace("http", "ws") + path);
    socket.onmessage = heard;
    socket.onclose = () => {
      heard();
      retry = setTimeout(open, WITHOUT_SIGNAL_MS);
    };
  };
  open();
  return () => {
    clearTimeout(retry);
    socket.onclose = null;
    socket.close();
  };
}

/** Follows others' saves and locks while a shared route is on the screen. */
export function useLive(routeId: string, shared: boolean): void {
  const connect = shared && online.value;
  useEffect(() => {
    if (connect)
      return listen(
        `/api/routes/${routeId}/live`,
        coalesced(() => call("refresh", { route_id: routeId })),
      );
  }, [routeId, connect]);
}
