/** Downloads that ride out a break in the signal. */
import { Problem } from "../device/Problem";
import type { ProblemDetails } from "../generated/device";

const ANSWER_MS = 120_000; // The server converts a recording when it is first asked for.
const SILENCE_MS = 20_000;

export interface Download {
  url: string;
  /** Makes it a POST. */
  body?: unknown;
  isRight(response: Response): boolean;
  /** Hears how many bytes have arrived so far. */
  onBytes?(bytes: number): void;
}

/** Gives a function for each try, which goes on at the byte where the last one broke if the server can. */
export function download({ url, body, isRight, onBytes }: Download, stop: AbortSignal): () => Promise<Blob> {
  let parts: Uint8Array<ArrayBuffer>[] = [];
  let tag: string | null = null;
  return async () => {
    const request = new AbortController();
    const abort = () => request.abort();
    let deadline = setTimeout(abort, ANSWER_MS);
    stop.addEventListener("abort", abort);
    try {
      const offset = parts.reduce((sum, part) => sum + part.length, 0);
      const response = await fetch(url, {
        signal: request.signal,
        cache: "no-store", // Or the browser would hold each file twice.
        headers: tag && offset ? { Range: `bytes=${offset}-`, "If-Range": tag } : {},
        ...(body ? { method: "POST", body: JSON.stringify(body) } : {}),
      });
      if (response.status === 416) parts = [];
      else if (response.headers.get("Content-Type") === "application/problem+json") {
        const details: ProblemDetails = await response.json();
        if (details.code !== "server_unavailable") throw new Problem(details);
      }
      if (!response.body || !isRight(response)) throw new Problem({ code: "offline" });
      if (response.status !== 206) parts = [];
      let bytes = parts.length ? offset : 0;
      tag = response.headers.get("ETag");
      for (const reader = response.body.getReader(); ; ) {
        clearTimeout(deadline);
        deadline = setTimeout(abort, SILENCE_MS);
        const { value } = await reader.read();
        if (!value) return new Blob(parts, { type: response.headers.get("Content-Type") ?? "" });
        parts.push(value);
        bytes += value.length;
        onBytes?.(bytes);
      }
    } catch (error) {
      throw error instanceof Problem ? error : new Problem({ code: "offline" });
    } finally {
      clearTimeout(deadline);
      stop.removeEventListener("abort", abort);
    }
  };
}
