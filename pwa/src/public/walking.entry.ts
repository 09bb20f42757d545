import { part } from "./dom";
import { load, type Walk } from "./shapes";
import { WalkMode } from "./walking/WalkMode";
import "./walking/walking.css";

const page = document.querySelector("[data-walk]") as HTMLElement;
const address = page.dataset.walk ?? "";

load<Walk>(address).then(
  (walk) => {
    new WalkMode(page, walk, address);
    for (const name of ["controls", "choosing"]) part(page, name).hidden = false;
  },
  () => (part(page, "unloaded").hidden = false),
);
