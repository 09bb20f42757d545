/** Puts a map over each sketch that is marked `data-map`. If it does not load, the sketch stays. */
import { create } from "./dom";
import { t } from "./setup";
import { load } from "./shapes";
import "./maps.css";

/** How many stations on either side of `data-current` a map opens with. */
const NEIGHBOURS = 1;

async function open(sketch: HTMLElement): Promise<HTMLElement> {
  const { map: address = "", current } = sketch.dataset;
  const [chart, { ChartMap }] = await Promise.all([load(address), import("./ChartMap")]);
  const element = sketch.appendChild(create("section", { className: "live-map" }));
  element.setAttribute("aria-label", t("basemap.label"));
  const map = await ChartMap.open(element, chart, address);
  const chosen = Number(current) - 1;
  const near = chart.stations.filter((_, station) => Math.abs(station - chosen) <= NEIGHBOURS);
  if (current) map.frame(near.map((pin) => pin.position));
  else map.frameAll();
  map.mark((station) => (station === chosen ? "chosen" : undefined));
  sketch.classList.add("replaced");
  return map.map.getContainer();
}

function offer(sketch: HTMLElement): void {
  const button = sketch.appendChild(create("button", { className: "open-map" }, t("basemap.open")));
  button.onclick = async () => {
    button.disabled = true;
    try {
      (await open(sketch)).focus({ preventScroll: true });
      button.remove();
    } catch {
      Object.assign(button, { disabled: false, textContent: t("basemap.failed") });
    }
  };
}

for (const sketch of document.querySelectorAll<HTMLElement>("[data-map]")) {
  // Whoever scans a station's sign may have one bar of signal, and wants the sound first.
  if (sketch.dataset.current) offer(sketch);
  else addEventListener("load", () => open(sketch).catch(() => offer(sketch)));
}
