/** Addresses live in the fragment, so that one cached page starts them all. */
import { signal } from "@preact/signals";

const RETURN_KEY = "return-to";
const read = () => location.hash.split("/").slice(1).filter(Boolean);

const returnTo = localStorage.getItem(RETURN_KEY);
if (returnTo && !location.hash) history.replaceState(null, "", returnTo);
localStorage.removeItem(RETURN_KEY);

export const place = signal(read());
addEventListener("hashchange", () => {
  place.value = read();
});

export const links = {
  home: "#/",
  unsent: "#/unsent",
  join: "#/join",
  teams: "#/teams",
  trash: "#/trash",
  suggest: "#/suggest",
  suggestion: (id: string) => `#/suggest/${id}/edit`,
  link: "#/link",
  compare: (changeId: string) => `#/compare/${changeId}`,
  route: (routeId: string) => `#/routes/${routeId}`,
  group: (routeId: string) => `#/routes/${routeId}/group`,
  share: (routeId: string) => `#/routes/${routeId}/share`,
  publish: (routeId: string) => `#/routes/${routeId}/publish`,
  tray: (routeId: string) => `#/routes/${routeId}/tray`,
  field: (routeId: string) => `#/routes/${routeId}/field`,
  /** A station, or without one the route itself. */
  view: (routeId: string, stationId: string | null) =>
    links.route(routeId) + (stationId ? `/stations/${stationId}` : ""),
  history: (routeId: string, stationId: string | null) => `${links.view(routeId, stationId)}/history`,
  edit: (routeId: string, stationId: string | null, changeId?: string) =>
    `${links.view(routeId, stationId)}/edit${changeId ? `/${changeId}` : ""}`,
};

export const go = (link: string) => location.assign(link);
/** For leaving a step that the back button should not return to. */
export const moveOn = (link: string) => location.replace(link);

/** Android may end the app while its camera is open. The next start then comes back here. */
export function rememberPlace(): void {
  localStorage.setItem(RETURN_KEY, location.hash);
}

export function forgetPlace(): void {
  localStorage.removeItem(RETURN_KEY);
}
