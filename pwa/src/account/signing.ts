/** Which of the account's dialogs is open, and what follows a sign-in. */
import { computed, signal } from "@preact/signals";
import { call, Problem } from "../device/client";
import { status } from "../device/queries";
import { online } from "../device/signal";
import type { SignedIn } from "../generated/device";
import { t } from "../shell/language";
import { links, moveOn } from "../shell/navigation";
import { profileDialog } from "../shell/ProfileDialog";
import { complain, toast } from "../ui/toasts";

export type AccountDialog =
  | "menu"
  | "sign-in"
  | "drafts"
  | "key"
  | "recover"
  | "sessions"
  | "password"
  | "finish"
  | "finish-everywhere"
  | "delete";

export const accountDialog = signal<AccountDialog | undefined>(undefined);
export const me = computed(() => status.value?.profile.me);
/** While someone signs in here, the page must not start again under them. */
export const signingIn = signal(false);

export const show = (dialog: AccountDialog) => () => {
  accountDialog.value = dialog;
};

export function close(): void {
  accountDialog.value = undefined;
}

/** For a link to the server, which with no signal would fail silently or replace the app with an error page. */
export function needSignal(event: Event): void {
  if (online.value) return;
  event.preventDefault();
  complain(new Problem({ code: "offline" }));
}

/** Opens the sign-in dialog over whatever is shown. Afterwards the person is back at this address. */
export function askToSignIn(): void {
  accountDialog.value = "sign-in";
}

/** A dialog leaves the person where they are. A link's page has to take them somewhere. */
export async function enter(signIn: () => Promise<SignedIn>, fromLink = false): Promise<void> {
  signingIn.value = true;
  try {
    const { me, return_to, resource_id, is_new } = await signIn();
    // The route to return to has to be listed before its screen is shown.
    await call("catch_up", {});
    status.value = await call("status", {});
    if (fromLink)
      moveOn(resource_id ? links.route(resource_id) : new URL(return_to, location.origin).hash || links.home);
    toast(me.email ? t("sign_in.done", { email: me.email }) : t("sign_in.as_guest", { name: me.name }));
    if (is_new) profileDialog.value = "welcome";
    accountDialog.value = me.email ? "drafts" : undefined;
  } finally {
    signingIn.value = false;
  }
}
