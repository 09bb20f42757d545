/** Shapes made ready for drawing. A worker uses this, so it cannot use Leaflet. */
import type { Mark } from "../../generated/device";
import { mercator } from "../../map/mercator";
import type { Frame } from "../../map/paths";
import { type Kind, pointsOf } from "../../suggesting/shape";

/** A contribution on a world that is 1 wide and 1 high. */
export interface Figure extends Omit<Mark, "geometry">, Frame {
  kind: Kind;
  /** x and y in turn. */
  points: number[];
  /** Where its marker stands. */
  x: number;
  y: number;
  /** Only its author and staff see it. */
  hidden?: boolean;
}

type Values<T, K extends (keyof T)[]> = { [N in keyof K]: T[K[N]] };
export type MarkRow = Values<Mark, ["id", "geometry", "category", "status", "likes", "dislikes", "title"]>;

export function figureOf([id, geometry, category, status, likes, dislikes, title]: MarkRow): Figure {
  const points: number[] = [];
  let [left, top, right, bottom] = [1, 1, 0, 0];
  for (const [lon, lat] of pointsOf(geometry)) {
    const [x, y] = mercator(lon, lat);
    points.push(x, y);
    [left, top, right, bottom] = [
      Math.min(left, x),
      Math.min(top, y),
      Math.max(right, x),
      Math.max(bottom, y),
    ];
  }
  // The middle of a line's frame need not be on the line.
  const [before, after] = [(points.length / 2 - 1) >> 1, points.length >> 2];
  const [x, y] =
    geometry.type === "Polygon"
      ? [(left + right) / 2, (top + bottom) / 2]
      : [0, 1].map((axis) => (points[2 * before + axis] + points[2 * after + axis]) / 2);
  const kind = geometry.type;
  return { id, category, status, likes, dislikes, title, kind, points, x, y, left, top, right, bottom };
}
