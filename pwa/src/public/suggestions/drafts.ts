/** Input that has not reached the server, kept in this browser, and how it gets there. */
import { type IDBPDatabase, openDB } from "idb";
import type { Contribution, ContributionWrite } from "../../generated/device";
import { scale } from "../../media/scale";
import { sha256 } from "../../storage/hash";
import { t } from "../setup";
import { addressOf, ask, isRefusal, Refusal, write } from "./api";

const PHOTO_EDGE = 2048;
const PHOTO_MB = 50;

export interface Draft {
  id: string;
  input: ContributionWrite;
}

export interface Photo {
  hash: string;
  bytes: ArrayBuffer;
}

/** `crypto.randomUUID` is younger than the oldest browsers here. */
export const newId = () =>
  "10000000-1000-4000-8000-100000000000".replace(/[018]/g, (digit) =>
    (Number(digit) ^ (crypto.getRandomValues(new Uint8Array(1))[0] & (15 >> (Number(digit) / 4)))).toString(
      16,
    ),
  );

const opened = (): Promise<IDBPDatabase> =>
  openDB("trailkeep-map", 1, {
    upgrade: (created) => created.createObjectStore("drafts"),
    // "Finish on this device" deletes it.
    blocking: async () => (await connection)?.close(),
  });
let connection: ReturnType<typeof opened> | undefined;
// In a promise, since a private window may throw at once.
const database = async () => (connection ??= opened());

/** The photo lies apart, so that a keystroke does not write it again. */
export async function readDraft(key: string): Promise<[Draft?, Photo?]> {
  const store = await database();
  return Promise.all([store.get("drafts", key), store.get("drafts", `${key}/photo`)]);
}

export async function keepDraft(key: string, draft: Draft, photo?: Photo): Promise<void> {
  const { store, done } = (await database()).transaction("drafts", "readwrite");
  await Promise.all([store.put(draft, key), photo && store.put(photo, `${key}/photo`), done]);
}

export async function dropDraft(key: string): Promise<void> {
  const { store, done } = (await database()).transaction("drafts", "readwrite");
  await Promise.all([store.delete(key), store.delete(`${key}/photo`), done]);
}

/** What this browser cannot scale goes whole, for the server to convert or refuse. */
export async function readPhoto(file: File): Promise<Photo> {
  if (file.size > PHOTO_MB * 1e6)
    throw new Refusal("photo_too_large", t("suggestions.photo_too_large", { limit: PHOTO_MB }));
  const whole = await new Response(file).arrayBuffer();
  const wish = { bytes: whole.slice(0), edge: PHOTO_EDGE, thumbnailEdge: 0 };
  const bytes = ("OffscreenCanvas" in window && (await scale(wish)).photo) || whole;
  return { hash: await sha256(bytes), bytes };
}

/** Safe to repeat, since the id is made here. */
export async function sendDraft({ id, input }: Draft, photo: Photo | undefined, corrects: boolean) {
  const path = addressOf(id) + (corrects ? "/correction" : "");
  async function put(body: ContributionWrite): Promise<Contribution> {
    try {
      return await write("PUT", path, body);
    } catch (error) {
      if (isRefusal(error, "votes_would_be_lost") && confirm(t("suggestions.lose_votes")))
        return put({ ...body, discard_votes: true });
      if (!isRefusal(error, "files_missing") || photo?.hash !== body.photo) throw error;
      await write("PUT", `/api/contribution_photos/${photo.hash}`, photo.bytes);
      return write("PUT", path, body);
    }
  }
  try {
    return await put(input);
  } catch (error) {
    if (!isRefusal(error, "contribution_changed")) throw error;
    const there = await ask<Contribution>("GET", addressOf(id));
    if (!confirm(t("suggestions.replace", { title: there.title }))) throw error;
    return put({ ...input, revision: there.revision });
  }
}
