/** A worker that fetches the marks, and hands them over a slice at a time. `null` says that it failed. */
import { figureOf, type MarkRow } from "./figures";

const SLICE = 250;

addEventListener("message", async ({ data: address }: MessageEvent<string>) => {
  try {
    const rows: MarkRow[] = await (await fetch(address)).json();
    for (let at = 0; at < rows.length; at += SLICE) postMessage(rows.slice(at, at + SLICE).map(figureOf));
    postMessage(Array.isArray(rows) ? [] : null);
  } catch {
    postMessage(null);
  }
});
