import { expect, type Locator } from "@playwright/test";

import { field, open, play, test, WYTHOFF } from "./fixture";

const isWhole = (target: Locator) =>
  target.evaluate((it) => it.scrollWidth <= it.clientWidth && it.scrollHeight <= it.clientHeight + 1);

test("nothing is wider than the screen, and the picture is dark too", async ({ page }) => {
  await open(page, `param k = 3\n${WYTHOFF}`);
  await expect(page.locator("#explanation .badge")).toBeVisible();
  await expect(page.locator("#drawing .paper").first()).toHaveCSS("fill", "rgb(26, 32, 41)");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});

test("stones are large enough to tap, and the question and the moves are shown whole", async ({ page }) => {
  await play(page, "take 1", [14]);
  expect((await page.locator(".stone").first().boundingBox())?.width).toBeGreaterThanOrEqual(44);
  await field(page, "Question").fill("count n in 1..2024 where lose(n) and n % 7 == 3 and popcount(n) > 2");
  expect(await isWhole(field(page, "Question"))).toBe(true);
  for (const left of [13, 11, 9, 7])
    await page.getByRole("button", { name: `leaving ${String(left)}` }).tap();
  await expect(page.locator("#log li")).toHaveCount(8);
  expect(await isWhole(page.locator("#log"))).toBe(true);
});
