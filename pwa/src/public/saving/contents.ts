/** What a saved walk consists of. The server lists it in `walks/saving.py`. */
import { Problem } from "../../device/Problem";
import { type Download, download } from "../../field/downloading";
import type { Area, CutOut } from "../../generated/device";

interface Listed {
  url: string;
  bytes: number;
}

export interface Contents {
  /** Differs whenever a page would. */
  tag: string;
  /** The language that was asked for, if any, and the one that the walk then came in. */
  chosen: string;
  language: string;
  assets: Listed[];
  pages: Listed[];
  media: Listed[];
  map: { area: Area; cut_out: CutOut } | null;
}

export interface Part extends Listed, Download {
  key: string;
  version: string;
  /** Small enough to be brought up to date unasked. */
  light: boolean;
}

const typed = (pattern: RegExp) => (response: Response) =>
  response.ok && pattern.test(response.headers.get("Content-Type") ?? "");

/** `base` is the walk's own address. Throws the problem `not_found` if the walk is no longer public. */
export async function fetchContents(base: string, chosen: string, stop: AbortSignal): Promise<Contents> {
  const url = `${base}/contents.json?lang=${encodeURIComponent(chosen)}`;
  return new Response(await download({ url, isRight: typed(/^application\/json/) }, stop)()).json();
}

export const isProblem = (error: unknown, code: string) =>
  error instanceof Problem && error.details.code === code;

/** An address in the cache. One language stands in for all, and so does one size of a photo. */
export const keyOf = (url: string) =>
  new URL(url, location.href).pathname.replace(/(\/media\/\w+)\..*/, "$1");

export const piecesAt = (base: string, { tag }: CutOut) => `${base}/map/${tag}/`;

/** In the order of saving, so that no page is there before its scripts. */
export function partsOf(base: string, { tag, assets, pages, media, map }: Contents): Part[] {
  const parts = (listed: Listed[], type: RegExp, light: boolean, version = "") =>
    listed.map((file) => ({ ...file, key: keyOf(file.url), isRight: typed(type), light, version }));
  const pieces: Part[] = [];
  for (let n = 0; map && n * map.cut_out.piece_bytes < map.cut_out.bytes; n++) {
    const { area, cut_out } = map;
    pieces.push({
      url: `/api/map/cut-out/pieces?piece=${n}&tag=${cut_out.tag}`,
      body: area,
      bytes: Math.min(cut_out.piece_bytes, cut_out.bytes - n * cut_out.piece_bytes),
      key: piecesAt(base, cut_out) + n,
      isRight: typed(/pmtiles/),
      light: false,
      version: "",
    });
  }
  return [
    ...parts(assets, /^(?!text\/html)/, true),
    ...parts(pages, /^(text\/html|application\/json)/, true, tag),
    ...parts(media, /^(audio|image)\//, false),
    ...pieces,
  ];
}

export const bytesOf = (parts: Part[]) => parts.reduce((sum, part) => sum + part.bytes, 0);
