/** A worker that reads a path for drawing. Parsing a long one would hold up the page. */
import { mercator } from "./mercator";
import type { Path } from "./paths";

function project(segments: number[][][]): Path {
  const points = new Float64Array(2 * segments.reduce((count, segment) => count + segment.length, 0));
  const starts: number[] = [];
  let [west, south, east, north] = [180, 90, -180, -90];
  let index = 0;
  for (const segment of segments) {
    starts.push(index);
    for (const [lon, lat] of segment) {
      points.set(mercator(lon, lat), 2 * index++);
      [west, south, east, north] = [
        Math.min(west, lon),
        Math.min(south, lat),
        Math.max(east, lon),
        Math.max(north, lat),
      ];
    }
  }
  return {
    points,
    starts,
    corners: [
      [west, south],
      [east, north],
    ],
  };
}

addEventListener("message", async ({ data: file, ports: [answer] }: MessageEvent<Blob>) => {
  const path = await file
    .text()
    .then((text) => project(JSON.parse(text)))
    .catch(() => undefined);
  answer.postMessage(path, path ? [path.points.buffer] : []);
});
