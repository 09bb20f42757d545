/** The page's line to Python. Calls that are made before Python is up wait for it. */
import { signal } from "@preact/signals";
import type { Commands, ProblemDetails } from "../generated/device";
import type { StoredFile } from "../storage/database";
import { Problem } from "./Problem";
import type { FromWorker, Topic, ToWorker } from "./protocol";

export type Name = keyof Commands;
export type Takes<N extends Name> = Commands[N]["takes"];
export type Gives<N extends Name> = Commands[N]["gives"];
export type Files = Record<string, StoredFile>;

export { Problem };

export const python = signal<"starting" | "ready" | "failed">("starting");
/** The share of the route file that is being read. */
export const reading = signal(0);
export const changes = new EventTarget();

python.subscribe((state) => {
  document.documentElement.dataset.python = state;
});

const waiting = new Map<number, { resolve(answer: unknown): void; reject(problem: Problem): void }>();
const otherWindows = new BroadcastChannel("trailkeep");
const announce = (topic: Topic | "restart") => changes.dispatchEvent(new Event(topic));
otherWindows.onmessage = () => announce("records");
let lastId = 0;
let worker = start();

function start(): Worker {
  performance.mark("worker-started");
  const started = new Worker(new URL("../worker/main.ts", import.meta.url), { type: "module" });
  started.onmessage = ({ data }) => receive(data);
  started.onerror = () => {
    if (python.value === "starting") python.value = "failed";
  };
  return started;
}

/** All that was kept is in storage, so a new worker can go on from there. */
function restart(): void {
  worker.terminate();
  python.value = "starting";
  worker = start();
  for (const { reject } of waiting.values()) reject(new Problem({ code: "worker_restarted" }));
  waiting.clear();
  announce("restart");
  announce("records");
}

function receive(data: FromWorker): void {
  if ("id" in data) {
    waiting.get(data.id)?.resolve(data.answer);
    waiting.delete(data.id);
  } else if ("changed" in data) {
    announce(data.changed);
    if (data.changed === "records") otherWindows.postMessage(null);
  } else if ("reading" in data) {
    reading.value = data.reading;
  } else if ("ready" in data) {
    performance.mark("python-ready");
    python.value = "ready";
    void navigator.locks.request(data.ready, restart);
  } else if ("failed" in data) {
    console.error(data.failed);
    python.value = "failed";
  }
}

function ask<T>(message: (id: number) => ToWorker): Promise<T> {
  const id = ++lastId;
  worker.postMessage(message(id));
  return new Promise((resolve, reject) => waiting.set(id, { resolve, reject }));
}

/** Half an emoji, which an input can hold after a deletion, is not text that Python can read. */
const wellFormed = (_: string, value: unknown) =>
  typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\ufffd") : value;

/** The worker gets a copy of the files, so that the caller can hand them in again if it dies. */
export async function call<N extends Name>(
  command: N,
  takes: Takes<N>,
  files: Files = {},
): Promise<Gives<N>> {
  const json = JSON.stringify(takes, wellFormed);
  const answer = JSON.parse(await ask<string>((id) => ({ id, command, json, files })));
  if (answer.problem) throw new Problem(answer.problem);
  return answer.result;
}

export const readFile = (hash: string) =>
  ask<Blob | undefined>((id) => ({ id, read: hash })).catch(() => undefined);

export const keepPiece = (take: string, index: number, piece: StoredFile) =>
  ask<boolean>((id) => ({ id, take, index, piece })).catch(() => false);

export function problemOf(error: unknown): ProblemDetails {
  if (error instanceof Problem) return error.details;
  console.error(error);
  return { code: "device_error" };
}
