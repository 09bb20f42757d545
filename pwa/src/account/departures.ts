/** When a person leaves this device, each window starts afresh, so that its memory holds nothing of theirs. */
import { computed, signal } from "@preact/signals";
import { call } from "../device/client";
import { status } from "../device/queries";
import { formClosed, openSession } from "../editing/useSession";
import { forgetMediaExcept } from "../media/sources";
import { t } from "../shell/language";
import { forgetPlace, links, place } from "../shell/navigation";
import { toast } from "../ui/toasts";
import { signingIn } from "./signing";

/** These screens are about a link that has yet to be used, and not about the last person. */
const ARRIVALS = ["sign-in", "recover", "link", "join", "door"];

/** How many this window has seen. */
export const departures = signal(0);

const sweepMedia = () =>
  forgetMediaExcept(async () => (await call("routes", {})).map(({ id }) => id)).catch(console.warn);

async function startAfresh(): Promise<void> {
  const stays = signingIn.value;
  await sweepMedia();
  await openSession.value?.settle();
  await formClosed();
  forgetPlace();
  // What storage has refused exists only in this window.
  if (stays || (await call("status", {})).storage_failure) return void departures.value++;
  if (!ARRIVALS.includes(place.value[0])) history.replaceState({ signedOut: true }, "", links.home);
  location.reload();
}

export function followDepartures(): void {
  let known: number | undefined;
  computed(() => status.value?.profile.era).subscribe((now) => {
    if (now === undefined) return;
    // At the start too, for a window that was closed before it had swept.
    void (known === undefined ? sweepMedia() : startAfresh());
    known = now;
  });
  if (history.state?.signedOut) {
    history.replaceState(null, "");
    toast(t("finish.done"), "info");
  }
}
