import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

import { expect } from "@playwright/test";

import { ask, open, pick, site, test, WYTHOFF } from "./fixture";

test("answers the three founding games, and opens on the first", async ({ page }) => {
  const answer = page.locator("#answer output");
  await page.goto(site);
  await expect(answer).toHaveText("809");
  await expect(page.locator("#explanation")).toContainText("n % 5");
  await expect(page.locator("#drawing")).toContainText("period 5");

  await pick(page, "last-coin-loses");
  await ask(page, "smallest b in 16.. where win(20, b)");
  await expect(answer).toHaveText("17");

  await pick(page, "each-amount-once");
  await ask(page, "best(31, 40)");
  await expect(answer).toHaveText("9");
  await page.getByRole("button", { name: "best(9, 12)" }).click();
  await expect(answer).toHaveText("3");
});

test("proves Wythoff's law", async ({ page }) => {
  await open(page, WYTHOFF, "check (count b in 0.. where lose(a, b)) == 1 for a in 0..20");
  await expect(page.locator("#explanation .badge")).toHaveText("proved");
  await expect(page.locator("#explanation")).toContainText("φ");
  await expect(page.locator("#answer output")).toHaveText("true");
  // ⌊kφ⌋ + k, for k = 10^18.
  await ask(page, "smallest b in 0.. where lose(1618033988749894848, b)");
  await expect(page.locator("#answer output")).toHaveText("2618033988749894848");
  await expect(page.locator("#answer .badge")).toHaveText("proved");
});

test("proves a law for best values", async ({ page }) => {
  await open(
    page,
    "piles a, b; move a -= 1, b -= 2; move a -= 2, b -= 1; minimize a + b",
    "best(10^18, 10^18)",
  );
  await expect(page.locator("#answer output")).toHaveText("2");
  await expect(page.locator("#answer .badge")).toHaveText("proved");
  await expect(page.locator("#explanation")).toContainText("(a + b) % 3");
});

test("proves a law for every param, and for any number of heaps", async ({ page }) => {
  await open(page, "param k = 3; take 1..k; given k >= 1", "takes(10^18, k = 10^9)");
  await expect(page.locator("#answer output")).toHaveText("[1]");
  await expect(page.locator("#explanation")).toContainText("n % (k + 1) == 0");
  await page.getByRole("combobox", { name: "Heaps" }).selectOption("any");
  await expect(page.locator("#explanation")).toContainText("(xor n % (k + 1) for n in h) == 0");
  await expect(page.locator("#explanation .badge")).toHaveText("proved");
});

test("stops a long run, and goes on working", async ({ page }) => {
  await open(page, "take 1 or 4", "count n in 1..10^12 where popcount(n*n) == 7 and lose(n)");
  const panel = page.getByRole("region", { name: "Ask" });
  await expect(panel.getByRole("progressbar")).toBeVisible();
  await expect(panel.locator(".status")).toContainText(/\d/);
  const ended = Promise.any(
    page.workers().map((worker) => new Promise((done) => worker.once("close", done))),
  );
  await panel.getByRole("button", { name: "Stop" }).click();
  await ended;
  await expect(page.locator("#answer")).toHaveText("Stopped");
  await expect(page.getByRole("textbox", { name: "Question" })).toBeFocused();
  await ask(page, "takes(9)");
  await expect(page.locator("#answer output")).toHaveText("[4]");
});

test("running out of memory is a message", async ({ page }) => {
  await open(page, "take squares", "win(10^11)");
  await expect(page.locator("#answer")).toContainText("needs more memory");
  await expect(page.locator("#answer")).not.toContainText("--");
});

test("marks an error in place as it is typed", async ({ page }) => {
  await open(page, "# 🪙 für zwei\ntake 1", "win(3)");
  await expect(page.locator("#answer output")).toHaveText("true");
  await page.getByRole("textbox", { name: "Rules" }).press("ControlOrMeta+End");
  await page.keyboard.type(" or sqares");
  await expect(page.locator(".cm-lintRange-error")).toHaveText("sqares");
  await expect(page.locator("#marks")).toContainText("squares");

  await page.keyboard.press("ControlOrMeta+Backspace");
  await page.keyboard.type("2");
  await expect(page.locator("#answer output")).toHaveText("false");
  await expect(page.locator(".cm-lintRange-error")).toHaveCount(0);
  await ask(page, "wins(3) or true");
  await expect(page.locator("#answer mark")).toContainText("wins");
});

test("a shared link restores the rules and the question, as text", async ({ page, context }) => {
  const markup = "<img src=x onerror=alert(1)> & 100% + #";
  const [rules, question] = [`take 2 or 3 if n<99 # ${markup}`, `(if win(7) then "${markup}" else "no")`];
  await open(page, "take 1");
  await expect(page.locator("#answer output")).toBeVisible();
  await page.getByRole("textbox", { name: "Rules" }).fill(rules);
  await ask(page, question);
  await expect(page.locator("#answer output")).toHaveText(markup);
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.getByRole("button", { name: "Copy link" }).click();
  await expect(page.locator("#share")).toHaveText("Copied");
  const link = await page.evaluate(() => navigator.clipboard.readText());

  const other = await context.newPage();
  await other.goto(link);
  await expect(other.getByRole("textbox", { name: "Rules" })).toHaveText(rules);
  await expect(other.getByRole("textbox", { name: "Question" })).toHaveValue(question);
  await expect(other.locator("#answer output")).toHaveText(markup);
  await expect(other.locator("#drawing")).toContainText("n<99");
  await expect(other.locator("main img[src=x]")).toHaveCount(0);
});

test("the site is under 2 MB compressed", () => {
  const entries = readdirSync(join(import.meta.dirname, "../dist"), { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile()).map((file) => join(file.parentPath, file.name));
  expect(files.some((file) => file.endsWith(".wasm"))).toBe(true);
  expect(files.reduce((sum, file) => sum + gzipSync(readFileSync(file)).length, 0)).toBeLessThan(2_000_000);
});
