/** The scripts of the pages that the server renders. Each `NAME.entry.ts` is one, and shares no file with the app. */
import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { defineConfig } from "vite";
import app from "../../../vite.config.ts";

const ENTRY = ".entry.ts";
const entries = readdirSync(import.meta.dirname, { recursive: true, encoding: "utf8" })
  .filter((path) => path.endsWith(ENTRY))
  .map((path) => [basename(path, ENTRY), join(import.meta.dirname, path)]);

export default defineConfig({
  root: import.meta.dirname,
  base: "./",
  logLevel: "warn",
  resolve: { dedupe: app.resolve?.dedupe },
  build: {
    ...app.build,
    outDir: join(app.build?.outDir ?? "", "assets/public"),
    assetsDir: "",
    manifest: "manifest.json",
    // A browser that is too old for the app can still walk.
    target: ["chrome80", "firefox78", "safari13.1"],
    rolldownOptions: { input: Object.fromEntries(entries) },
  },
});
