/** Where a photo or recording comes from: this device, else a copy fetched earlier, else the server. */
import { useEffect, useState } from "preact/hooks";
import { readFile } from "../device/client";
import { online } from "../device/signal";

export interface Source {
  routeId: string;
  hash: string;
}

/** Holds all that was fetched for a route: other people's files, and its map. */
export const cacheOf = (routeId: string) => `media-${routeId}`;

export const forgetMedia = (routeId: string) => caches.delete(cacheOf(routeId));

/** The routes are asked for after the caches, so that one which arrives meanwhile keeps its own. */
export async function forgetMediaExcept(routeIds: () => Promise<string[]>): Promise<void> {
  const names = (await caches.keys()).filter((name) => name.startsWith(cacheOf("")));
  const wanted = new Set(names.length ? (await routeIds()).map(cacheOf) : []);
  for (const name of names) if (!wanted.has(name)) await caches.delete(name);
}

export const addressOf = ({ routeId, hash }: Source, small = false) =>
  `/api/routes/${routeId}/media/${hash}${small ? "?size=small" : ""}`;

const copyOf = (source: Source, small: boolean) =>
  caches.match(addressOf(source, small), { cacheName: cacheOf(source.routeId), ignoreVary: true });

/** A hotspot's sign-in page comes with status 200 too. */
export const isMedia = (response: Response) =>
  response.ok && /^(image|audio)\//.test(response.headers.get("Content-Type") ?? "");

async function served(source: Source, small: boolean, fetchable = true): Promise<Blob | undefined> {
  const url = addressOf(source, small);
  const found = (await copyOf(source, small)) ?? (await copyOf(source, false));
  if (found) return found.blob();
  if (!fetchable || !online.value) return undefined;
  // The browser's own cache would still hold the file after its person has left the device.
  const response = await fetch(url, { cache: "no-store" }).catch(() => undefined);
  if (!response || !isMedia(response)) return undefined;
  const blob = await response.blob();
  // A copy is a convenience: with storage full, the file still shows.
  await caches
    .open(cacheOf(source.routeId))
    .then((cache) => cache.put(url, new Response(blob)))
    .catch(() => {});
  return blob;
}

/** With no signal, a photo's small form is better than none. */
const viewable = async (source: Source, small: boolean, fetchable: boolean) =>
  (await served(source, small, fetchable)) ?? (await copyOf(source, true))?.blob();

/** The whole file, never a small form of it: from this device, else the fetched copy, else the server. */
export async function fileOf(source: Source): Promise<Blob | undefined> {
  return (await readFile(source.hash)) ?? (await served(source, false).catch(() => undefined));
}

/** `url` is undefined while it loads, and null if the file cannot be had. */
export function useSource(source: Source, wanted: boolean, small = false, fetchable = true) {
  const [url, setUrl] = useState<string | null>();
  // The server converts what this browser cannot decode, so its form is the second try.
  const [failures, setFailures] = useState(0);
  const hasSignal = online.value;
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    if (hasSignal && url === null) setAttempt(attempt + 1);
  }, [hasSignal]);
  useEffect(() => {
    if (!wanted) return;
    let address: string | null = null;
    let shown = true;
    const load = async () =>
      (failures === 0 ? await readFile(source.hash) : undefined) ??
      (failures < 2 ? await viewable(source, small, fetchable) : undefined);
    setUrl(undefined);
    void load()
      .catch(() => undefined)
      .then((blob) => {
        if (!shown) return;
        address = blob ? URL.createObjectURL(blob) : null;
        setUrl(address);
      });
    return () => {
      shown = false;
      if (address) URL.revokeObjectURL(address);
    };
  }, [source.routeId, source.hash, wanted, failures, attempt, fetchable]);
  return { url, onError: () => setFailures(failures + 1) };
}
