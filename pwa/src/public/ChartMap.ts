/** A map with a path and stations, or with the starts of walks. */
import L from "leaflet";
import { Pins } from "../map/pins";
import { create, worded } from "./dom";
import { createMap, latLng } from "./map";
import { SavedWalk } from "./saving/SavedWalk";
import { base } from "./setup";
import type { Chart, Pin } from "./shapes";
import type { Position } from "./walking/deciding";
import "./popups.css";

/** Clear of the edges, and of the buttons on the right. */
const FIT: L.FitBoundsOptions = {
  paddingTopLeft: [32, 32],
  paddingBottomRight: [76, 36],
  maxZoom: 17,
  animate: false,
};
const POPUP: L.PopupOptions = {
  offset: [0, -8],
  closeButton: false,
  maxWidth: 180,
  autoPanPaddingBottomRight: [64, 8],
};

export class ChartMap {
  private readonly pins: Pins;

  /** Over the offline map of a saved walk, if `address` is one. */
  static async open(element: HTMLElement, chart: Chart, address: string, popup?: (pin: Pin) => HTMLElement) {
    const walk = new SavedWalk(new URL(".", new URL(address, location.href)).pathname.slice(0, -1));
    const saved = await walk.map(base.archive?.tag).catch(() => undefined);
    // The wheel is for scrolling the page.
    return new ChartMap(createMap(element, { scrollWheelZoom: false }, saved), chart, popup);
  }

  private constructor(
    readonly map: L.Map,
    private readonly chart: Chart,
    popup = (pin: Pin): HTMLElement => create("a", { href: pin.address, ...worded(pin.title) }),
  ) {
    const onPin = (id: string) => {
      const pin = chart.stations[Number(id)];
      map.openPopup(popup(pin), latLng(pin.position as Position), POPUP);
    };
    this.pins = new Pins(map, { current: { onPin } });
    const lines = chart.path.map((line) => line.map(latLng));
    for (const className of ["path-casing", "path-line"])
      L.polyline(lines, { className, interactive: false }).addTo(map);
  }

  frame(positions: (Position | null)[]): void {
    const placed = positions.filter((position) => position !== null);
    if (placed.length) this.map.fitBounds(L.latLngBounds(placed.map(latLng)), FIT);
    else if (this.map.getZoom() === undefined) this.map.fitWorld();
  }

  frameAll(): void {
    this.frame([...this.chart.stations.map((pin) => pin.position), ...this.chart.path.flat()]);
  }

  /** `look` gives a station's class of pin. */
  mark(look: (station: number) => string | undefined): void {
    this.pins.show(
      this.chart.stations.flatMap(({ position, number, title }, n) =>
        position
          ? { id: String(n), position, label: String(number ?? "•"), title: title.text, look: look(n) }
          : [],
      ),
    );
  }
}
