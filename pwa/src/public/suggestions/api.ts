/** The map's line to the server. Only an answer of the server's own counts as one. */
import { useState } from "preact/hooks";
import type { ProblemDetails } from "../../generated/device";
import { finishSignOut } from "../leaving";
import { language, t } from "../setup";

const PATIENCE_MS = 20_000;
const SLOWEST_BYTES_PER_MS = 10;

/** Its message is for people. */
export class Refusal extends Error {
  constructor(
    readonly code: ProblemDetails["code"],
    message: string,
  ) {
    super(message);
  }
}

export const isRefusal = (error: unknown, code: Refusal["code"]) =>
  error instanceof Refusal && error.code === code;

export const addressOf = (id: string) => `/api/contributions/${id}`;

export async function ask<T>(method: string, path: string, body?: object): Promise<T> {
  const file = body instanceof ArrayBuffer ? body : undefined;
  const patience = new AbortController();
  const timer = setTimeout(
    () => patience.abort(),
    PATIENCE_MS + (file?.byteLength ?? 0) / SLOWEST_BYTES_PER_MS,
  );
  const headers = {
    "Accept-Language": language,
    "Content-Type": file ? "application/octet-stream" : "application/json",
  };
  try {
    const response = await fetch(path, {
      method,
      headers,
      body: file ?? JSON.stringify(body),
      signal: patience.signal,
    });
    if (response.status === 204) return undefined as T;
    const answer = await response.json();
    if (response.ok) return answer;
    throw answer.code ? new Refusal(answer.code, answer.detail) : answer;
  } catch (error) {
    throw error instanceof Refusal ? error : new Refusal("offline", t("suggestions.offline"));
  } finally {
    clearTimeout(timer);
  }
}

export const settleSession = () => finishSignOut(() => ask("DELETE", "/api/auth/session"));

/** Makes a guest if the server knows nobody here. It holds the app's lock, or two tabs would make two. */
export async function write<T>(method: string, path: string, body?: object): Promise<T> {
  await settleSession();
  try {
    return await ask<T>(method, path, body);
  } catch (error) {
    if (!isRefusal(error, "no_session")) throw error;
  }
  const begin = () => ask("POST", "/api/session");
  await (navigator.locks ? navigator.locks.request("session", begin) : begin());
  return ask<T>(method, path, body);
}

/** Runs one piece of work at a time, and holds on to what went wrong. */
export function useWork() {
  const [state, setState] = useState<{ busy: boolean; trouble?: string }>({ busy: false });
  async function run(work: () => Promise<unknown>): Promise<void> {
    if (state.busy) return;
    setState({ busy: true });
    try {
      await work();
      setState({ busy: false });
    } catch (error) {
      if (!(error instanceof Refusal)) console.error(error);
      setState({ busy: false, trouble: error instanceof Refusal ? error.message : t("suggestions.failed") });
    }
  }
  return { ...state, run };
}
