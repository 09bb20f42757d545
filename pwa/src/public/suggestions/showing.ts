/** Keeps the map in step with the panel. */
import { computed, effect, type Signal } from "@preact/signals";
import L from "leaflet";
import type { Contribution } from "../../generated/device";
import { textElement } from "../map";
import { frameAround } from "./arranging";
import { boundsOf, FigureCanvas, placeOf } from "./FigureCanvas";
import { atOnePlace, drawn, figureFor, isOpen, looks, participation, place, walk } from "./state";

const CLOSE_ZOOM = 17;
/** Clear of the edges, and of the buttons on the right. */
const PADDING: L.PointTuple = [76, 40];
const FIT: L.FitBoundsOptions = { padding: PADDING, maxZoom: CLOSE_ZOOM, animate: false };

/** The stylesheet knows the colours. */
function paint(colour: string): string {
  const probe = document.body.appendChild(Object.assign(document.createElement("i"), { className: colour }));
  const value = getComputedStyle(probe).getPropertyValue("--person");
  probe.remove();
  return value;
}

export function showContributions(map: L.Map, chosen: Signal<Contribution | undefined>): void {
  const painted = computed(
    () =>
      new Map([...looks.value].map(([id, { colour, letters }]) => [id, { colour: paint(colour), letters }])),
  );
  const canvas = new FigureCanvas(map, (id) => painted.value.get(id) ?? { colour: "gray", letters: "?" });
  const isSketching = computed(() => (place.value[0] === "new" && isOpen.value) || place.value[1] === "edit");
  const figure = computed(() => (chosen.value && !isSketching.value ? figureFor(chosen.value) : undefined));
  effect(() => canvas.show(participation.value ? drawn.value : [], figure.value));

  let isFramed = Boolean(walk);
  effect(() => {
    if (!participation.value || isFramed) return;
    isFramed = true;
    const all = drawn.peek();
    if (all.length) map.fitBounds(boundsOf(frameAround(all)), FIT);
  });

  // By id, so that a vote does not move the map.
  const shownId = computed(() => figure.value?.id);
  effect(() => {
    const one = shownId.value && figure.peek();
    if (!one) return;
    const bounds = boundsOf(one);
    if (!map.getBounds().contains(bounds) || map.getZoom() < CLOSE_ZOOM - 3) map.fitBounds(bounds, FIT);
    const popup = L.popup({ closeButton: false, closeOnClick: false, offset: [0, -10], maxWidth: 200 });
    popup.setLatLng(placeOf(one.x, one.y)).setContent(textElement(one.title)).openOn(map);
    return () => void popup.remove();
  });

  map.on("mousemove", ({ latlng }) => {
    map.getContainer().classList.toggle("over-figure", !isSketching.value && canvas.at(latlng).length > 0);
  });
  map.on("click", ({ latlng }) => {
    const hit = isSketching.value ? [] : canvas.at(latlng);
    if (hit.length === 1) location.assign(`#${hit[0].id}`);
    if (hit.length < 2) return;
    const bounds = boundsOf(frameAround(hit.map(({ x, y }) => ({ left: x, right: x, top: y, bottom: y }))));
    if (map.getZoom() <= CLOSE_ZOOM) {
      const fitting = Math.min(
        CLOSE_ZOOM + 1,
        map.getBoundsZoom(bounds, false, L.point(PADDING).multiplyBy(2)),
      );
      map.setView(bounds.getCenter(), Math.max(map.getZoom() + 1, fitting));
    } else {
      atOnePlace.value = new Set(hit.map(({ id }) => id));
      location.assign("#list");
    }
  });
}
