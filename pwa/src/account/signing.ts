import { signal } from "@preact/signals";

export const accountDialog = signal<"sign-in" | undefined>(undefined);

/** Opens the sign-in dialog over whatever is shown. Afterwards the person is back at this address. */
export function askToSignIn(): void {
  accountDialog.value = "sign-in";
}
