import { computed } from "@preact/signals";
import { status } from "./queries";

const CHROMIUM_BATCH = 512;

/**
 * Chromium writes cookies to disk after 30 seconds or 512 changes. A crash before that would lose a new
 * session, and with it a guest's group, so a throwaway cookie is changed often enough to fill the batch.
 */
function flushCookies(): void {
  for (let change = 0; change <= CHROMIUM_BATCH; change++) {
    // biome-ignore lint/suspicious/noDocumentCookie: the oldest supported browsers have no cookieStore.
    document.cookie = `flush=${change}; path=/flush; samesite=strict; max-age=${change < CHROMIUM_BATCH ? 60 : 0}`;
  }
}

export function keepNewSessions(): void {
  let known: string | null | undefined;
  computed(() => status.value && (status.value.profile.me?.sessions[0] ?? null)).subscribe((id) => {
    if (id && known !== undefined) flushCookies();
    known = id;
  });
}
