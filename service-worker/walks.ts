/**
 * Answers for saved walks when the network does not. It is registered only when a visitor saves one.
 *
 * Pages come from the network first. Photos, sound and scripts are named by their content, so a copy is as good.
 */
import { createPartialResponse } from "workbox-range-requests";
import { keyOf } from "../pwa/src/public/saving/contents";
import { SavedWalk } from "../pwa/src/public/saving/SavedWalk";

declare const self: ServiceWorkerGlobalScope;

const OURS = /^\/(walks\/|s\/|assets\/|icon\.svg$)/;
const UNCHANGING = /^\/assets\/|\/media\//;
/** With one bar of signal, a request neither succeeds nor fails. */
const PATIENCE_MS = 3_000;
const REFRESH_MS = 60_000;

self.addEventListener("install", () => void self.skipWaiting());
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));

self.addEventListener("fetch", (event) => {
  const { request } = event;
  const { origin, pathname } = new URL(request.url);
  const isPage = request.mode === "navigate";
  // Saving asks with "no-store", and must not be handed its own copies.
  const isSaving = !isPage && request.cache === "no-store";
  if (request.method !== "GET" || origin !== location.origin || isSaving) return;
  if (isPage || (pathname.includes("/media/") && Date.now() - refreshedAt > REFRESH_MS))
    event.waitUntil(refresh());
  if (OURS.test(pathname)) event.respondWith(answer(request, keyOf(pathname)));
});

async function answer(request: Request, key: string): Promise<Response> {
  const saved = await copyOf(key);
  if (!saved) return fetch(request);
  if (request.mode !== "navigate" && UNCHANGING.test(key)) {
    return request.headers.has("Range") ? createPartialResponse(request, saved) : saved;
  }
  const late = new Promise<Response>((resolve) => setTimeout(resolve, PATIENCE_MS, saved));
  return Promise.race([fromNetwork(request, key).catch(() => saved), late]);
}

async function fromNetwork(request: Request, key: string): Promise<Response> {
  const response = await fetch(request);
  if (response.status < 400) return response;
  // A proxy says 404 or 502 while the server is down. Only the server's own word removes the copy.
  await refresh();
  return (await copyOf(key)) ?? response;
}

async function copyOf(key: string): Promise<Response | undefined> {
  const walks = await SavedWalk.all().catch(() => []);
  return (await Promise.all(walks.map((walk) => walk.match(key)))).find(Boolean);
}

let refreshing: Promise<void> | undefined;
let refreshedAt = 0;

function refresh(): Promise<void> {
  refreshedAt = Date.now();
  refreshing ??= refreshAll().finally(() => (refreshing = undefined));
  return refreshing;
}

async function refreshAll(): Promise<void> {
  await Promise.allSettled((await SavedWalk.all()).map((walk) => walk.refresh()));
  for (const client of await self.clients.matchAll()) client.postMessage("refreshed");
}
