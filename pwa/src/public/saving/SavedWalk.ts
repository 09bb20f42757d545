/** A walk on this device: one cache, with a note of what belongs in it. Pages and the service worker share this. */
import { Problem } from "../../device/Problem";
import { download } from "../../field/downloading";
import type { Origin } from "../../map/drawing/protocol";
import { type Contents, fetchContents, isProblem, type Part, partsOf, piecesAt } from "./contents";

const CACHE = "walk:";
const VERSION = "X-Saved-Version";
/** The others describe the transfer, and would be wrong for the copy. */
const KEPT_HEADERS = ["Content-Type", "Content-Security-Policy", "Referrer-Policy", "X-Content-Type-Options"];

export class SavedWalk {
  private readonly cacheName: string;
  private readonly note: string;

  constructor(readonly base: string) {
    this.cacheName = CACHE + base;
    this.note = `${base}/saved`;
  }

  static async all(): Promise<SavedWalk[]> {
    const names = (await caches.keys()).filter((name) => name.startsWith(CACHE));
    return names.map((name) => new SavedWalk(name.slice(CACHE.length)));
  }

  match(key: string): Promise<Response | undefined> {
    return caches.match(key, { cacheName: this.cacheName });
  }

  /** Undefined unless saving has at least begun. */
  async contents(): Promise<Contents | undefined> {
    return (await this.match(this.note))?.json();
  }

  async lacking(contents: Contents): Promise<Part[]> {
    const parts = partsOf(this.base, contents);
    const held = await Promise.all(parts.map(({ key }) => this.match(key)));
    return parts.filter(({ version }, n) => held[n]?.headers.get(VERSION) !== version);
  }

  /** Undefined unless all of it is here. */
  async map(servedTag?: string): Promise<Origin | undefined> {
    const contents = await this.contents();
    const cutOut = contents?.map?.cut_out;
    if (!cutOut || (await this.lacking({ ...contents, assets: [], pages: [], media: [] })).length)
      return undefined;
    const { archive, piece_bytes: pieceBytes, max_zoom: maxZoom } = cutOut;
    const kept = { cacheName: this.cacheName, piecesAt: piecesAt(this.base, cutOut), pieceBytes, maxZoom };
    return { archive, kept, served: archive.tag === servedTag };
  }

  /** Makes these the contents. What they no longer list goes at once, but for scripts that old pages need. */
  async adopt(contents: Contents): Promise<Cache> {
    const cache = await caches.open(this.cacheName);
    await cache.put(this.note, new Response(JSON.stringify(contents)));
    await this.prune(cache, contents, (key) => key.startsWith("/assets/"));
    return cache;
  }

  /** With signal, the server wins. Photos, sound and map that are new wait for the walker's tap. */
  async refresh(): Promise<void> {
    const before = await this.contents();
    if (!before) return;
    const { signal } = new AbortController();
    const contents = await fetchContents(this.base, before.chosen, signal).catch(async (error) => {
      if (isProblem(error, "not_found")) await this.remove();
      throw error;
    });
    if (!(await this.contents())) return; // The walker has removed it meanwhile.
    const cache = await this.adopt(contents);
    for (const part of await this.lacking(contents)) if (part.light) await keeping(cache, part, signal)();
    await this.prune(cache, contents);
  }

  async remove(): Promise<void> {
    await caches.delete(this.cacheName);
  }

  private async prune(cache: Cache, contents: Contents, spare = (_key: string) => false): Promise<void> {
    const listed = new Set([this.note, ...partsOf(this.base, contents).map(({ key }) => key)]);
    for (const request of await cache.keys()) {
      const key = new URL(request.url).pathname;
      if (!listed.has(key) && !spare(key)) await cache.delete(request);
    }
  }
}

/** Gives a function for each try, which goes on at the byte where the last one broke. */
export function keeping(cache: Cache, part: Part, stop: AbortSignal): () => Promise<void> {
  const headers = new Headers({ [VERSION]: part.version });
  const isRight = (response: Response) => {
    for (const name of KEPT_HEADERS) headers.set(name, response.headers.get(name) ?? "");
    // A page that has gone answers in HTML.
    if (response.status === 404) throw new Problem({ code: "not_found" });
    return part.isRight(response);
  };
  const attempt = download({ ...part, isRight }, stop);
  return async () => {
    const file = await attempt();
    if (!part.light && file.size !== part.bytes) throw new Problem({ code: "stale" });
    await cache.put(part.key, new Response(file, { headers }));
  };
}
