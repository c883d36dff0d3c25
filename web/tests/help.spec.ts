// Help, suggestions, examples and mistakes.

import { expect } from "@playwright/test";

import { EXAMPLES } from "../src/examples";
import { field, open, pick, site, test } from "./fixture";

test("there is help for questions, and every link of the manual leads somewhere", async ({
  page,
  request,
}) => {
  await page.goto(site);
  await page.getByText("How to ask questions").click();
  const link = page.getByRole("link", { name: "All about questions" });
  const [tab] = await Promise.all([page.waitForEvent("popup"), link.click()]);
  await expect(tab.getByRole("heading", { level: 1 })).toHaveText("Questions");

  const [pages, texts] = [new Set([`${site}manual/index.html`]), new Map<string, string>()];
  for (const address of pages) {
    const [file = "", fragment] = address.split("#");
    const text = texts.get(file) ?? (await (await request.get(file, { failOnStatusCode: true })).text());
    texts.set(file, text);
    if (fragment) expect(text.includes(`id="${decodeURIComponent(fragment)}"`), address).toBe(true);
    for (const [, target = ""] of text.matchAll(/<(?:a href|img src)="([^":]*)"/g))
      pages.add(new URL(target, file).href);
  }
  expect(texts.size).toBeGreaterThan(20);
});

test("each suggested question is answered", async ({ page }) => {
  for (const rules of ["split unequal", "take 1..n / 2; last loses; take squares"]) {
    await open(page, rules, "1 + 1");
    await expect(page.locator("#explanation")).not.toBeEmpty();
    await expect(page.locator("#examples")).not.toHaveAttribute("aria-busy", "true");
    const chips = await page.locator("#examples button").all();
    expect(chips.length).toBeGreaterThan(2);
    for (const chip of chips) {
      await chip.click();
      await expect(page.locator("#answer output")).toBeVisible();
    }
  }
});

test("each example of the menu is answered and explained, with a proof", async ({ page }) => {
  await page.goto(site);
  for (const { title, question } of EXAMPLES) {
    await pick(page, title);
    await expect(field(page, "Question")).toHaveValue(question);
    await expect(page.locator("#answer output")).toBeVisible();
    await expect(page.locator("#explanation .badge")).toHaveText("proved");
  }
});

test("a hint that knows the line applies it", async ({ page }) => {
  await open(page, "# 🪨\ntake a prime", "win(2)");
  await page.locator("#marks").getByRole("button", { name: "take primes" }).click();
  await expect(field(page, "Rules")).toContainText("take primes");
  await expect(page.locator("#answer output")).toHaveText("true");
});

test("an error that arises in play is marked in the rules", async ({ page }) => {
  await open(page, "take 1, 2; take 3 if 10 / (n - 10) > 100", "win(11)");
  await expect(page.locator("#answer")).toContainText("Division by zero");
  await expect(page.locator(".cm-lintRange-error").first()).toBeVisible();
  expect((await page.locator(".cm-lintRange-error").allTextContents()).join("")).toContain("n - 10");
});
