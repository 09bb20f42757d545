/** For pages that the server has rendered for whomever the cookie names. */
import { finishSignOut } from "./leaving";

async function signOut(): Promise<void> {
  const answer = await fetch("/api/auth/session", { method: "DELETE" });
  if (answer.status !== 204) throw new Error("The server did not sign out");
}

void finishSignOut(signOut).then((didSignOut) => didSignOut && location.reload());
