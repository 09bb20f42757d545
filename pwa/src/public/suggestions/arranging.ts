/** Decides what the map draws, so that drawing depends on the size of the screen and not on the crowd. */
import type { Frame } from "../../map/paths";
import type { Figure } from "./figures";

export interface Cluster {
  x: number;
  y: number;
  members: Figure[];
}

/** In pixels. */
const CELL = 72;
const APART = 40; // Closer markers would cover each other.
const LEAST_OUTLINE = 30; // A smaller shape would hide under its marker.

const MOST_OUTLINES = 100;
const MOST_NUMBERS = 8_000;

export function frameAround(figures: Frame[]): Frame {
  const frame = { left: 1, top: 1, right: 0, bottom: 0 };
  for (const { left, top, right, bottom } of figures) {
    frame.left = Math.min(frame.left, left);
    frame.top = Math.min(frame.top, top);
    frame.right = Math.max(frame.right, right);
    frame.bottom = Math.max(frame.bottom, bottom);
  }
  return frame;
}

/** The first shapes in view that are large enough to be seen. The others have only their marker. */
export function outlined(figures: Figure[], view: Frame, pixel: number): Figure[] {
  const chosen: Figure[] = [];
  let numbers = 0;
  for (const figure of figures) {
    const { left, top, right, bottom } = figure;
    if (left > view.right || right < view.left || top > view.bottom || bottom < view.top) continue;
    if (Math.max(right - left, bottom - top) < LEAST_OUTLINE * pixel) continue;
    numbers += figure.points.length;
    if (chosen.push(figure) >= MOST_OUTLINES || numbers >= MOST_NUMBERS) break;
  }
  return chosen;
}

/** The cells are fixed to the world, so that panning leaves the clusters as they are. */
export function clustered(figures: Figure[], view: Frame, pixel: number): Cluster[] {
  const cell = (at: number) => Math.floor(at / pixel / CELL);
  const [left, top, right, bottom] = [view.left, view.top, view.right, view.bottom].map(cell);
  const cells: Cluster[] = [];
  for (const figure of figures) {
    const column = cell(figure.x);
    const row = cell(figure.y);
    if (column < left || column > right || row < top || row > bottom) continue;
    const index = (row - top) * (right - left + 1) + column - left;
    cells[index] ??= { x: 0, y: 0, members: [] };
    join(cells[index], figure);
  }
  const clusters: Cluster[] = [];
  for (const next of cells.filter(Boolean)) {
    const near = clusters.find(
      ({ x, y }) => Math.max(Math.abs(x - next.x), Math.abs(y - next.y)) < APART * pixel,
    );
    if (near) for (const figure of next.members) join(near, figure);
    else clusters.push(next);
  }
  return clusters;
}

function join(cluster: Cluster, figure: Figure): void {
  const count = cluster.members.push(figure);
  cluster.x += (figure.x - cluster.x) / count;
  cluster.y += (figure.y - cluster.y) / count;
}
