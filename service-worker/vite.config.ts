import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { defineConfig } from "vite";
import type { PrecacheEntry } from "workbox-precaching";
import app from "../vite.config.ts";

const { outDir: site = "", target } = app.build ?? {};

/** Every built file, whatever its size: an app that lacks one does not start offline. */
function precacheEntries(): PrecacheEntry[] {
  return readdirSync(site, { recursive: true, encoding: "utf8" })
    .filter((path) => statSync(join(site, path)).isFile())
    .filter((path) => !/pages-[\w-]+\.css$/.test(path)) // Only pages that the server renders use it.
    .sort()
    .map((path) => {
      const url = path === "index.html" ? "/" : `/${path.replaceAll(sep, "/")}`;
      const hash = createHash("sha256")
        .update(readFileSync(join(site, path)))
        .digest("base64");
      return {
        url,
        // Without a revision Workbox takes the file from the HTTP cache, where the first start left it.
        revision: url.startsWith("/assets/") ? null : hash,
        // A captive portal answers 200 with its own page, which must not be kept as part of the app.
        integrity: `sha256-${hash}`,
      };
    });
}

export default defineConfig({
  root: import.meta.dirname,
  logLevel: "warn",
  define: { PRECACHE_ENTRIES: JSON.stringify(precacheEntries()) },
  build: {
    outDir: site,
    emptyOutDir: false,
    target,
    // A classic script, because the oldest supported Firefox has no module service workers.
    rolldownOptions: {
      input: join(import.meta.dirname, "main.ts"),
      output: { format: "iife", entryFileNames: "sw.js" },
    },
  },
});
