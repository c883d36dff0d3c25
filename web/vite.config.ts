import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses let the site be hosted under any path.
  base: "./",
  worker: { format: "es" },
  build: { modulePreload: { polyfill: false } },
});
