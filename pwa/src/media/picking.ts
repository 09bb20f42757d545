/** Reads a picked file at once, since the system may take it away again, and makes it ready to keep. */
import { call, Problem } from "../device/client";
import type { Format } from "../generated/device";
import type { StoredFile } from "../storage/database";
import { sha256 } from "../storage/hash";
import { type PhotoFacts, photoFacts, pixelsOf } from "./photoFacts";
import { scale } from "./scale";
import { type SoundFacts, soundFacts } from "./soundFacts";

export interface Picked extends StoredFile, PhotoFacts, Partial<SoundFacts> {
  hash: string;
  thumbnail?: Picked;
}

const HEAD_BYTES = 512;
const BOX_BYTES = 16;

const part = async (file: Blob, start: number, length: number) => [
  ...new Uint8Array(await file.slice(start, start + length).arrayBuffer()),
];

/** With no `kind`, either will do. */
export async function check(kind: Format["kind"] | null, file: Blob, pixels?: number): Promise<Format> {
  return call("check_media", { kind, size: file.size, head: await part(file, 0, HEAD_BYTES), pixels });
}

async function checkHeic(file: Blob): Promise<void> {
  const boxes: number[][] = [];
  for (let at: number | null = 0; at !== null; at = await call("check_heic", { size: file.size, boxes })) {
    boxes.push(await part(file, at, BOX_BYTES));
  }
}

const hashed = async (bytes: ArrayBuffer, type: string) => ({ bytes, type, hash: await sha256(bytes) });

export async function picked(file: Blob): Promise<Picked> {
  // Only types that a browser will never run: the file is later shown under this site's address.
  const type = /^(audio\/|image\/(jpeg|png|webp|hei[cf])$)/.test(file.type) ? file.type : "";
  return hashed(await file.arrayBuffer(), type);
}

export async function pickRecording(file: Blob): Promise<Picked> {
  const format = await check("recording", file);
  const bytes = await file.arrayBuffer();
  const facts = await soundFacts(file.slice(0, file.size, format.media_type), bytes, format.sure_type);
  if (!facts) throw new Problem({ code: "not_a_recording" });
  return { ...(await hashed(bytes, format.media_type)), ...facts };
}

export async function pickPhoto(file: Blob, { thumbnailEdge = 0 } = {}): Promise<Picked> {
  await check("photo", file);
  const bytes = await file.arrayBuffer();
  const { edge, media_type, sure_type } = await check("photo", file, pixelsOf(bytes));
  if (media_type === "image/heic") await checkHeic(file);
  const facts = await photoFacts(bytes);
  const { photo, thumbnail, undecodable } = await scale({ bytes, edge, thumbnailEdge });
  if (undecodable && sure_type) throw new Problem({ code: "not_a_photo" });
  return {
    ...(await (photo ? hashed(photo, "image/jpeg") : hashed(await file.arrayBuffer(), media_type))),
    ...facts,
    thumbnail: thumbnail && (await hashed(thumbnail, "image/jpeg")),
  };
}
