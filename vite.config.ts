import { fileURLToPath } from "node:url";
import { defineConfig, type Rolldown } from "vite";

const inProject = (path: string) => fileURLToPath(new URL(path, import.meta.url));

/** Everything under assets/ has its content's hash in its path, and is cached for ever. */
const output: Rolldown.OutputOptions = {
  assetFileNames: ({ names }) =>
    // Pyodide's loader takes the folder of its WebAssembly file, and fixes the name.
    names.includes("pyodide.asm.wasm")
      ? "assets/pyodide-[hash]/pyodide.asm.wasm"
      : "assets/[name]-[hash][extname]",
};

export default defineConfig({
  root: inProject("pwa"),
  logLevel: "warn",
  resolve: {
    dedupe: ["pmtiles"], // protomaps-leaflet brings an older one, which it is never asked to use.
    alias: [
      { find: "@python", replacement: inProject(".build/python") },
      { find: /^pyodide$/, replacement: inProject(".build/python/pyodide.mjs") },
    ],
  },
  oxc: { jsx: { runtime: "automatic", importSource: "preact" } },
  build: {
    outDir: inProject(".build/site"),
    emptyOutDir: true,
    target: ["chrome112", "firefox115", "safari16.4"],
    // The content security policy refuses data: addresses for fonts and scripts.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    rolldownOptions: {
      input: ["pwa/index.html", "pwa/rescue.html", "pwa/src/styles/pages.css"].map(inProject),
      output,
    },
  },
  worker: {
    format: "es",
    // Pyodide's loader imports these only when it finds itself under Node.
    rolldownOptions: { external: [/^node:/, "ws"], output },
  },
});
