// Every test fails on an uncaught error, or on a request to anywhere but the site.

import { mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";

import { expect, test as base, type Locator, type Page } from "@playwright/test";

import { fragmentOf } from "../src/link";
import { freshState } from "../src/state";

export const site = process.env.SITE ?? "";
export const WYTHOFF = "piles a, b\ntake 1..\ntake 1.. from both";

export const test = base.extend<{ press: (target: Locator) => Promise<void> }>({
  context: async ({ context }, use) => {
    const faults: string[] = [];
    context.on("weberror", (error) => faults.push(error.error().message));
    context.on("console", (message) => {
      // Only a test that breaks the network on purpose sees this one.
      if (message.type() === "error" && !message.text().includes("net::ERR_FAILED"))
        faults.push(message.text());
    });
    context.on("request", (request) => {
      if (![site, "data:", "blob:"].some((start) => request.url().startsWith(start)))
        faults.push(request.url());
    });
    await use(context);
    expect(faults).toEqual([]);
  },
  /** By touch where the screen has it. */
  press: async ({ hasTouch }, use) => {
    await use((target) => (hasTouch ? target.tap() : target.click()));
  },
});

export function link(rules: string, question: string | null = null): string {
  return site + fragmentOf(freshState({ rules, question }));
}

export async function open(page: Page, rules: string, question?: string): Promise<void> {
  await page.goto(link(rules, question));
}

export const field = (page: Page, name: string): Locator => page.getByRole("textbox", { name, exact: true });
export const button = (page: Page, name: string): Locator => page.getByRole("button", { name, exact: true });
export const menu = (page: Page): Locator => page.locator("#games");

/** Picks a game of the menu, once that has it. */
export async function pick(page: Page, game: string): Promise<void> {
  const before = page.url();
  await menu(page).selectOption(game);
  await expect(page).not.toHaveURL(before);
}

export async function enter(page: Page, name: string, text: string): Promise<void> {
  await field(page, name).fill(text);
  await field(page, name).press("Enter");
}

export async function ask(page: Page, question: string): Promise<void> {
  await enter(page, "Question", question);
}

/** Opens the rules, and starts a game from these piles. */
export async function play(page: Page, rules: string, piles: number[]): Promise<void> {
  await open(page, rules);
  await expect(page.locator(".pile").first()).toBeVisible();
  await enter(page, "From", piles.join(", "));
  await expect(page.locator(".pile b")).toHaveText(piles.map(String));
}

export async function downloaded(page: Page, start: () => Promise<void>): Promise<Buffer> {
  const folder = test.info().project.use.launchOptions?.downloadsPath;
  if (!folder) {
    const [download] = await Promise.all([page.waitForEvent("download"), start()]);
    return readFileSync(await download.path());
  }
  // Playwright does not see a stock Firefox's downloads, so their folder is watched.
  const files = () => readdirSync(folder).map((name) => join(folder, name));
  mkdirSync(folder, { recursive: true });
  for (const file of files()) rmSync(file);
  await start();
  await expect
    .poll(() => files().map((file) => (file.endsWith(".part") ? false : statSync(file).size > 0)))
    .toEqual([true]);
  return readFileSync(files().join());
}
