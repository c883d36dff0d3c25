import { defineConfig } from "vite";

import { manual } from "./manual.ts";

export default defineConfig({
  // Relative addresses let the site be hosted under any path.
  base: "./",
  plugins: [manual()],
  worker: { format: "es" },
  build: { modulePreload: { polyfill: false } },
});
