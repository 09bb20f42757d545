/**
 * Saved walks have a service worker of their own, and never install the app's. Where a device has both,
 * the browser asks the one with the longer scope.
 */
const SCRIPT = "/walks-sw.js";
/** The last is for the worker that draws the map, which browsers match by its own address. */
const SCOPES = ["/walks", "/s/", "/assets/public/"];

export const canSave = () => "serviceWorker" in navigator && "caches" in window;

async function registrations(): Promise<ServiceWorkerRegistration[]> {
  const all = await navigator.serviceWorker.getRegistrations();
  return all.filter(({ scope }) => SCOPES.includes(new URL(scope).pathname));
}

export const isRegistered = async () =>
  (await registrations()).filter(({ active }) => active).length === SCOPES.length;

export async function register(): Promise<void> {
  for (const scope of SCOPES) {
    const { installing, waiting, active } = await navigator.serviceWorker.register(SCRIPT, { scope });
    const worker = active ?? waiting ?? installing;
    while (worker && !["activated", "redundant"].includes(worker.state)) {
      await new Promise((changed) => worker.addEventListener("statechange", changed, { once: true }));
    }
  }
}

export async function unregister(): Promise<void> {
  for (const registration of await registrations()) await registration.unregister();
}
