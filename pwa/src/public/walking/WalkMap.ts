/** The walker and the next station. It keeps both in view until the walker moves the map. */
import L from "leaflet";
import { ChartMap } from "../ChartMap";
import { latLng } from "../map";
import type { Pin, Walk } from "../shapes";
import type { Fix } from "./deciding";

export interface Situation {
  done: number[];
  next?: number;
  fix?: Fix;
}

export async function openWalkMap(
  element: HTMLElement,
  walk: Walk,
  address: string,
  popup: (pin: Pin) => HTMLElement,
) {
  const chart = await ChartMap.open(element, walk, address, popup);
  const { map } = chart;
  chart.frameAll();
  const rings = L.layerGroup().addTo(map);
  let isFollowing = true;
  let framed = "";
  for (const type of ["pointerdown", "keydown"]) element.addEventListener(type, () => (isFollowing = false));

  /** `anew` takes up following again. */
  return ({ done, next, fix }: Situation, anew = false): void => {
    const isDone = new Set(done);
    chart.mark((station) => (station === next ? "chosen" : isDone.has(station) ? "original" : undefined));
    const goal = next === undefined ? undefined : walk.stations[next];
    const ring = (at: number[], radius: number, className: string) =>
      L.circle(latLng(at), { radius, className, interactive: false }).addTo(rings);
    rings.clearLayers();
    if (goal?.position) ring(goal.position, goal.radius_m, "ring-radius");
    if (!fix) return;
    const here = latLng(fix.position);
    ring(fix.position, fix.accuracy, "ring-accuracy");
    const icon = L.divIcon({ className: "walker", iconSize: [22, 22] });
    L.marker(here, { icon, interactive: false, keyboard: false, zIndexOffset: 2000 }).addTo(rings);
    const isNews = anew || framed !== `${next}`;
    isFollowing ||= isNews;
    if (isNews || (isFollowing && !map.getBounds().pad(-0.05).contains(here))) {
      chart.frame([fix.position, goal?.position ?? null]);
      framed = `${next}`;
    }
  };
}
