import type { Scaled, Wish } from "./scaling";

/** A worker for each photo: the page stays responsive, and the bytes and pixels go when the worker does. */
export function scale(wish: Wish): Promise<Scaled> {
  const worker = new Worker(new URL("./scaling.ts", import.meta.url), { type: "module" });
  return new Promise<Scaled>((resolve) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = () => resolve({});
    worker.postMessage(wish, [wish.bytes]);
  }).finally(() => worker.terminate());
}
