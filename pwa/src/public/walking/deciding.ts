/**
 * Decides which station a walker has reached, and which comes next. It knows no page, clock or sound.
 * Stations are known by their number in the walk's order, from 0.
 */
export type Position = [lon: number, lat: number];

export interface Place {
  position: Position | null;
  radius_m: number;
}

export interface Fix {
  position: Position;
  accuracy: number;
}

/** A station is reached once this many of the latest fixes lie in it, so that one or two strays never count. */
export const AGREEING = 3;
export const LATEST = 5;
/** A fix that is vaguer than this, and than the radius, says nothing about a station. */
export const VAGUE_M = 50;
/** Fixes scatter by about this much, so they would rarely agree on a smaller circle. */
const SCATTER_M = 15;
const METRES_PER_DEGREE = 111_195;

/** East and north, in metres. Flat, which is exact enough for as far as anyone walks. */
function offset([lon, lat]: Position, [toLon, toLat]: Position): [number, number] {
  const east = (((toLon - lon + 540) % 360) - 180) * Math.cos(((lat + toLat) * Math.PI) / 360);
  return [east * METRES_PER_DEGREE, (toLat - lat) * METRES_PER_DEGREE];
}

export const metresBetween = (from: Position | null, to: Position | null) =>
  from && to ? Math.hypot(...offset(from, to)) : Number.POSITIVE_INFINITY;

/** In degrees, clockwise from north. */
export const bearing = (from: Position, to: Position) =>
  ((Math.atan2(...offset(from, to)) * 180) / Math.PI + 360) % 360;

const liesIn = ({ position, radius_m }: Place, fix: Fix) =>
  fix.accuracy <= Math.max(radius_m, VAGUE_M) &&
  metresBetween(fix.position, position) <= Math.max(radius_m, Math.min(fix.accuracy, SCATTER_M));

const overlap = (one: Place, other: Place) =>
  metresBetween(one.position, other.position) <= one.radius_m + other.radius_m + SCATTER_M;

/** The stations that these fixes add to those that are `done`, in the order in which to play them. */
export function reached(places: Place[], done: number[], fixes: Fix[]): number[] {
  const latest = fixes.slice(-LATEST);
  const isIn = (place: Place) => latest.filter((fix) => liesIn(place, fix)).length >= AGREEING;
  const isDone = new Set(done);
  const last = done[done.length - 1] ?? -1;
  return inWalkingOrder(places, done).filter(
    (station) => isIn(places[station]) && !isForLater(places, isDone, last, station),
  );
}

/** The stations that are left: those ahead in the direction of walking, and then those that were missed. */
export function inWalkingOrder(places: Place[], done: number[]): number[] {
  const [last = -1, before = last] = done.slice(-2).reverse();
  // The shorter way round, since a loop goes on from its last station to its first.
  const isBackwards = (last - before + places.length) % places.length > places.length / 2;
  const isDone = new Set(done);
  const left = [...places.keys()].filter((station) => !isDone.has(station));
  const up = left.filter((station) => station > last);
  const down = left.filter((station) => station < last).reverse();
  return isBackwards ? [...down, ...up] : [...up, ...down];
}

/**
 * Where a walk leaves a spot and comes back to it, as a loop does to its start, two stations share that spot.
 * The one that is closer in order to the `last` plays. The other waits until half of the round between is done.
 */
function isForLater(places: Place[], isDone: Set<number>, last: number, station: number): boolean {
  return [-1, 1].some((step) => {
    let [round, walked] = [0, 0];
    for (let other = station + step; places[other]; other += step) {
      if (!overlap(places[station], places[other])) {
        round++;
        if (isDone.has(other)) walked++;
      } else if (walked < round / 2) {
        if (isDone.has(other) || Math.abs(other - last) < Math.abs(station - last)) return true;
      }
    }
    return false;
  });
}
