/** The public map. Until this runs, and if it cannot, the page has a list that needs no script. */
import { signal } from "@preact/signals";
import { h, render } from "preact";
import type { Contribution } from "../../generated/device";
import { ChartMap } from "../ChartMap";
import { part } from "../dom";
import { type Chart, load } from "../shapes";
import { Panel } from "./Panel";
import { showContributions } from "./showing";
import { walk } from "./state";
import "./suggestions.css";

const NO_WALK: Chart = { stations: [], path: [] };

async function start(area: HTMLElement): Promise<void> {
  // Until there are contributions, the map opens where the walks are.
  const address = walk ? `/walks/${encodeURIComponent(walk)}/map.json` : "/walks/map.json";
  const chart = await load(address).catch(() => NO_WALK);
  area.hidden = false;
  document.body.classList.add("with-suggestions");
  for (const plain of document.querySelectorAll<HTMLElement>("[data-without-script]")) plain.remove();
  const chartMap = await ChartMap.open(part(area, "map"), walk ? chart : NO_WALK, address);
  chartMap.frame([...chart.stations.map((pin) => pin.position), ...chart.path.flat()]);
  chartMap.mark(() => undefined);
  const { map } = chartMap;
  map.scrollWheelZoom.enable();
  const chosen = signal<Contribution | undefined>(undefined);
  showContributions(map, chosen);
  render(h(Panel, { map: { current: map }, chosen }), part(area, "panel"));
}

void start(document.querySelector(".suggestions") as HTMLElement);
