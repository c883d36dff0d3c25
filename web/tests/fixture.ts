// Every test fails on an uncaught error, or on a request to anywhere but the site.

import { expect, test as base, type Page } from "@playwright/test";

export const site = process.env.SITE ?? "";

export const test = base.extend({
  context: async ({ context }, use) => {
    const faults: string[] = [];
    context.on("weberror", (error) => faults.push(error.error().message));
    context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    context.on("request", (request) => {
      if (![site, "data:"].some((start) => request.url().startsWith(start))) faults.push(request.url());
    });
    await use(context);
    expect(faults).toEqual([]);
  },
});

export async function open(page: Page, rules: string, question = ""): Promise<void> {
  await page.goto(`${site}#${new URLSearchParams({ rules, question }).toString()}`);
}

/** Picks a game of the catalogue, and waits until the panels have it. */
export async function pick(page: Page, game: string): Promise<void> {
  await expect(page.locator("#answer output")).toBeVisible();
  const before = page.url();
  await page.getByLabel("Game").selectOption(game);
  await expect(page).not.toHaveURL(before);
}

export async function ask(page: Page, question: string): Promise<void> {
  const field = page.getByRole("textbox", { name: "Question" });
  await field.fill(question);
  await field.press("Enter");
}
