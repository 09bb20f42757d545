/** The map of every rendered page. It is large, so load it with `import()`, after the page's text. */
import L from "leaflet";
import "leaflet/dist/leaflet.css";
import "../styles/map.css";
import "../map/base-map.css";
import type { Origin } from "../map/drawing/protocol";
import { textElement } from "../map/leaflet";
import { base, language, t } from "./setup";

export { latLng, position, textElement } from "../map/leaflet";

/** Fills an element, which has to have a height. `saved` is an offline map that the device holds. */
export function createMap(element: HTMLElement, options: L.MapOptions = {}, saved?: Origin): L.Map {
  element.classList.add("map");
  const canvas = element.appendChild(
    Object.assign(document.createElement("div"), { className: "map-canvas" }),
  );
  const map = L.map(canvas, { zoomControl: false, maxZoom: 20, ...options });
  map.attributionControl.setPrefix(false);
  L.control.scale({ imperial: false }).addTo(map);
  L.control
    .zoom({ position: "topright", zoomInTitle: t("basemap.zoom_in"), zoomOutTitle: t("basemap.zoom_out") })
    .addTo(map);
  if (base.tile_url) {
    const attribution = textElement(base.tile_credit).innerHTML;
    // OpenStreetMap's servers refuse requests with no referrer. A tile that fails stays invisible.
    L.tileLayer(base.tile_url, {
      attribution,
      maxNativeZoom: 19,
      maxZoom: 20,
      referrerPolicy: "origin",
    }).addTo(map);
  }
  const origin =
    saved ?? (base.archive && !base.tile_url ? { archive: base.archive, served: true } : undefined);
  // Without its base map, a map still shows the path and the stations.
  if (origin && "OffscreenCanvas" in window) addArchive(map, origin).catch(() => {});
  // Until its maker sets a view, a map shows what the server has. It asks for no tiles before that.
  queueMicrotask(() => {
    const [west, south, east, north] = base.archive?.bounds ?? [-120, -50, 140, 70];
    if (map.getZoom() === undefined) map.fitBounds(L.latLngBounds([south, west], [north, east]));
  });
  return map;
}

async function addArchive(map: L.Map, origin: Origin): Promise<void> {
  const { ArchiveLayer } = await import("../map/ArchiveLayer");
  const pane = origin.archive.tile_type === "mvt" ? "vector" : "tilePane";
  if (!map.getPane(pane)) map.createPane(pane);
  const dark = matchMedia("(prefers-color-scheme: dark)").matches;
  const look = { dark, language, pixelRatio: Math.min(2, devicePixelRatio) };
  new ArchiveLayer(origin, look, pane, () => navigator.onLine).addTo(map);
}
