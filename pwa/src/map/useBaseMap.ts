import { signal } from "@preact/signals";
import L from "leaflet";
import { useEffect, useState } from "preact/hooks";
import { status } from "../device/queries";
import { online } from "../device/signal";
import { isWhole, mapsKept, piecesAt, readNote, stock } from "../field/shelf";
import type { KeptMap } from "../generated/device";
import { cacheOf } from "../media/sources";
import { language, t } from "../shell/language";
import { ArchiveLayer } from "./ArchiveLayer";
import type { Origin } from "./drawing/protocol";
import { latLng, textElement } from "./leaflet";
import { type MapRef, useLayer } from "./useLayer";
import "./base-map.css";

/** A map that has nothing to show yet stays below this zoom. */
const WORLD_ZOOM = 3;

const darkness = matchMedia("(prefers-color-scheme: dark)");
const dark = signal(darkness.matches);
darkness.addEventListener("change", () => (dark.value = darkness.matches));

/** By route. */
export const shownMaps = new Map<string, L.Map>();

/** Keeps the base map under a map, with its credit: the route's offline map, and over it the online one. */
export function useBaseMap(map: MapRef, routeId?: string): void {
  const config = status.value?.profile.config;
  const kept = useKeptMap(routeId);
  const cutOut = kept?.cut_out;
  const served = config?.tile_url ? undefined : config?.archive;
  // With no signal, the online map would only cover the offline one with scraps.
  const showsOnline = online.value || !cutOut;
  const isServed = Boolean(served && served.tag === cutOut?.archive.tag);

  useArchive(
    map,
    cutOut && routeId
      ? {
          archive: cutOut.archive,
          served: isServed,
          kept: {
            cacheName: cacheOf(routeId),
            piecesAt: piecesAt(cutOut),
            pieceBytes: cutOut.piece_bytes,
            maxZoom: cutOut.max_zoom,
          },
        }
      : undefined,
  );
  useArchive(
    map,
    served && !isServed && showsOnline && kept !== undefined ? { archive: served, served: true } : undefined,
  );
  useTileSource(map, showsOnline ? config?.tile_url : undefined, config?.tile_credit);

  const lacking = Boolean(routeId) && kept === null && !online.value;
  useLayer(map, () => (lacking ? noMapNote() : undefined), [lacking, language.value]);

  // A route with no positions opens on the place that was chosen for it, else on what the server has.
  useEffect(() => {
    const shown = map.current;
    if (!routeId || !shown || kept === undefined || shown.getZoom() >= WORLD_ZOOM) return;
    if (kept?.place) {
      shown.fitBounds(L.latLng(latLng(kept.place.position)).toBounds(kept.place.radius_m), {
        animate: false,
      });
    } else if (served) {
      shown.fitBounds([latLng(served.bounds), latLng(served.bounds.slice(2))], { animate: false });
    }
  }, [kept, served?.tag]);

  useEffect(() => {
    if (!routeId || !map.current) return;
    shownMaps.set(routeId, map.current);
    return () => void shownMaps.delete(routeId);
  }, [routeId]);
}

function noMapNote(): L.Control {
  const note = Object.assign(textElement(t("map.none_offline")), { className: "map-note" });
  return Object.assign(new L.Control({ position: "topleft" }), { onAdd: () => note });
}

/** Undefined until it is known, and null unless the device has all of one. */
function useKeptMap(routeId?: string): KeptMap | null | undefined {
  const [kept, setKept] = useState<KeptMap | null>();
  useEffect(() => {
    if (!routeId) return;
    let wanted = true;
    void Promise.all([readNote(routeId, "map"), stock(routeId)])
      .then(([map, held]) => (map && isWhole(map, held) ? map : null))
      .catch(() => null)
      .then((map) => wanted && setKept(map));
    return () => {
      wanted = false;
    };
  }, [routeId, mapsKept.value, online.value]);
  return routeId ? kept : null;
}

function useArchive(map: MapRef, origin?: Origin): void {
  const [layer, setLayer] = useState<ArchiveLayer>();
  useEffect(() => {
    const shown = map.current;
    if (!origin || !shown) return;
    // Pictures are dimmed in the dark, as the online map's are. Vectors have dark colours of their own.
    const pane = origin.archive.tile_type === "mvt" ? "vector" : "tilePane";
    if (!shown.getPane(pane)) shown.createPane(pane);
    const look = { dark: dark.value, language: language.value, pixelRatio: Math.min(2, devicePixelRatio) };
    const created = new ArchiveLayer(origin, look, pane, () => online.peek()).addTo(shown);
    setLayer(created);
    return () => void created.remove();
  }, [JSON.stringify(origin), dark.value, language.value]);
  useEffect(() => {
    if (online.value) layer?.drawAgain();
  }, [online.value]);
}

/** Only the tiles in view are ever asked for. One that fails stays invisible. */
function useTileSource(map: MapRef, url?: string, credit = ""): void {
  useEffect(() => {
    if (!url || !map.current) return;
    const attribution = textElement(credit).innerHTML;
    // OpenStreetMap's servers refuse requests with no referrer.
    const options = { attribution, maxNativeZoom: 19, maxZoom: 20, referrerPolicy: "origin" } as const;
    const layer = L.tileLayer(url, options).addTo(map.current);
    let failed = false;
    layer.on("tileerror", () => (failed = true));
    const stop = online.subscribe((hasSignal) => {
      if (hasSignal && failed) layer.redraw();
      failed &&= !hasSignal;
    });
    return () => {
      stop();
      layer.remove();
    };
  }, [url, credit]);
}
