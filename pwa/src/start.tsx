import { render } from "preact";
import { followDepartures } from "./account/departures";
import { keepNewSessions } from "./device/cookie";
import { status } from "./device/queries";
import { watchSignal } from "./device/signal";
import { resumeWalk } from "./paths/walking";
import { App } from "./shell/App";
import { keepFocus } from "./shell/focus";
import { prepareOffline } from "./shell/offline";
import { reloadWhenOutdated } from "./shell/Update";

// A file dropped beside its target would otherwise replace the app with itself.
for (const type of ["dragover", "drop"] as const) {
  addEventListener(type, (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
}
addEventListener("beforeunload", (event) => status.value?.storage_failure && event.preventDefault());

const app = document.getElementById("app") as HTMLElement;
render(<App />, app);
keepFocus(app);
keepNewSessions();
followDepartures();
reloadWhenOutdated();
resumeWalk().then(watchSignal).catch(console.error);
prepareOffline().catch(console.error);
