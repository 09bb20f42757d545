// Reads walks and their fixes as JSON, and writes what walk mode decides for each.
import { json } from "node:stream/consumers";

const { reached, inWalkingOrder, LATEST } = await import(process.argv[2]);

const decided = (await json(process.stdin)).map(({ places, fixes }) => {
  const [played, next] = [[], []];
  for (const n of fixes.keys()) {
    for (const station of reached(places, played, fixes.slice(Math.max(0, n + 1 - LATEST), n + 1))) {
      played.push(station);
      next.push(inWalkingOrder(places, played)[0] ?? null);
    }
  }
  return { played, next };
});
console.log(JSON.stringify(decided));
