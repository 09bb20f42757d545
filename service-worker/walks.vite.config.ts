import { join } from "node:path";
import { defineConfig } from "vite";
import pages from "../pwa/src/public/vite.config.ts";
import app from "../vite.config.ts";

export default defineConfig({
  root: import.meta.dirname,
  logLevel: "warn",
  build: {
    outDir: app.build?.outDir,
    emptyOutDir: false,
    target: pages.build?.target,
    rolldownOptions: {
      input: join(import.meta.dirname, "walks.ts"),
      output: { format: "iife", entryFileNames: "walks-sw.js" },
    },
  },
});
