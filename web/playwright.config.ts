import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import { defineConfig } from "@playwright/test";

function onPath(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return folders
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find((path) => existsSync(path));
}

const chromium = {
  launchOptions: {
    executablePath: process.env.CHROMIUM ?? onPath("chromium", "chromium-browser", "google-chrome"),
    args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  },
};

export default defineConfig({
  testDir: "tests",
  globalSetup: "./tests/server.ts",
  workers: 1,
  reporter: "list",
  timeout: 120_000,
  expect: { timeout: 45_000 },
  projects: [
    { name: "chromium", use: chromium, testIgnore: "phone.spec.ts" },
    {
      name: "phone",
      use: {
        ...chromium,
        viewport: { width: 360, height: 740 },
        hasTouch: true,
        isMobile: true,
        colorScheme: "dark",
      },
      testMatch: ["flows.spec.ts", "phone.spec.ts"],
    },
    {
      // A stock Firefox, by WebDriver BiDi. Playwright 1.65 needs a command that Firefox 153 lacks.
      name: "firefox",
      use: {
        browserName: "firefox",
        channel: "moz-firefox",
        launchOptions: {
          executablePath: process.env.FIREFOX ?? onPath("firefox-esr", "firefox"),
          downloadsPath: join(import.meta.dirname, "test-results/downloads"),
        },
      },
      testMatch: "flows.spec.ts",
    },
  ],
});
