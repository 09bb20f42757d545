/** The device's positions, and why there are none. */
import { AGREEING, type Fix, LATEST } from "./deciding";

export type Trouble = "insecure" | "refused" | "lost";

/** A device that stands still may report nothing more, so for a while its silence counts as the same fix. */
const SILENCE_MS = 2_000;

/** Calls back with the latest fixes. Gives the way to stop. */
export function follow(onFixes: (fixes: Fix[]) => void, onTrouble: (trouble: Trouble) => void): () => void {
  if (!isSecureContext || !navigator.geolocation) {
    onTrouble(isSecureContext ? "refused" : "insecure");
    return () => {};
  }
  let fixes: Fix[] = [];
  let silence: ReturnType<typeof setTimeout>;
  const add = (fix: Fix, times: number) => {
    clearTimeout(silence);
    if (times > 1) silence = setTimeout(add, SILENCE_MS, fix, times - 1);
    fixes = [...fixes, fix].slice(-LATEST);
    onFixes(fixes);
  };
  const watch = navigator.geolocation.watchPosition(
    ({ coords }) =>
      add({ position: [coords.longitude, coords.latitude], accuracy: coords.accuracy }, AGREEING),
    (error) => {
      clearTimeout(silence);
      onTrouble(error.code === error.PERMISSION_DENIED ? "refused" : "lost");
    },
    { enableHighAccuracy: true },
  );
  return () => {
    clearTimeout(silence);
    navigator.geolocation.clearWatch(watch);
  };
}
