/** Between a GeoJSON shape and the points that a person has set, which need not make a whole one yet. */
import type { ContributionWrite } from "../generated/device";

export type Shape = ContributionWrite["geometry"];
export type Kind = Shape["type"];

export const BLANK: ContributionWrite = {
  geometry: { type: "Point", coordinates: [] },
  category: "",
  title: "",
  description: "",
  name: "",
  photo: null,
  walk: null,
  revision: null,
  discard_votes: false,
};

/** An area's first point is not repeated. */
export function pointsOf(shape: Shape): number[][] {
  if (shape.type === "Point") return shape.coordinates.length ? [shape.coordinates] : [];
  return shape.type === "LineString" ? shape.coordinates : shape.coordinates[0].slice(0, -1);
}

export function shapeOf(type: Kind, points: number[][]): Shape {
  if (type === "Point") return { type, coordinates: points[points.length - 1] ?? [] };
  return type === "LineString"
    ? { type, coordinates: points }
    : { type, coordinates: [[...points, ...points.slice(0, 1)]] };
}
