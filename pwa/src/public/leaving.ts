/** Someone who finished in the app with no signal has left their cookie behind. No page may act with it. */
import { openDB } from "idb";
import type { Profile } from "../generated/device";

const PROFILE = ["profile", "only"];

/** The app's storage, if the app has ever run in this browser. */
const openApps = () =>
  openDB("trailkeep", undefined, {
    upgrade(_database, _from, _to, creating) {
      creating.done.catch(() => {});
      creating.abort();
    },
  });

async function settle(signOut: () => Promise<unknown>): Promise<boolean> {
  const database = await openApps().catch(() => undefined);
  if (!database) return false;
  try {
    const profileOf = (text?: string): Partial<Profile> => JSON.parse(text ?? "{}");
    if (profileOf(await database.get("records", PROFILE)).pending !== "sign_out") return false;
    await signOut();
    // Or the app would later sign out whoever has come since. The new stamp tells its open windows.
    const tx = database.transaction(["records", "meta"], "readwrite");
    const records = tx.objectStore("records");
    const profile: Partial<Profile> = { ...profileOf(await records.get(PROFILE)), pending: "look" };
    const stamp = tx.objectStore("meta").put(crypto.randomUUID(), "stamp");
    await Promise.all([records.put(JSON.stringify(profile), PROFILE), stamp, tx.done]);
    return true;
  } finally {
    database.close();
  }
}

/** True if there was a sign-out to finish. A browser without locks cannot have run the app. */
export async function finishSignOut(signOut: () => Promise<unknown>): Promise<boolean> {
  return Boolean(navigator.locks) && navigator.locks.request("session", () => settle(signOut));
}
