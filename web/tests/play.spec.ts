import { expect } from "@playwright/test";

import { button, enter, field, play, test } from "./fixture";

test("a move that names its heaps is never played as another", async ({ page }) => {
  const [advice, log] = [page.locator("#advice"), page.locator("#log li")];
  await play(page, "take 1..", [3, 4, 5]);
  await button(page, "Take 1 from heap 2").click();
  await button(page, "Take 1 from heap 3").click();
  await button(page, "Move").click();
  await expect(advice).toContainText("a move is made in one heap");
  await enter(page, "Your move", "take 1 from all");
  await expect(advice).toContainText("take 1 from all is not legal");
  await expect(log).toHaveCount(0);
  await enter(page, "Your move", "take 2 from heap 1");
  await expect(log.first()).toContainText("leaving (1, 4, 5)");
});

test("a number that is no legal amount gets a question", async ({ page }) => {
  await play(page, "take 1..3", [7]);
  await enter(page, "Your move", "4");
  await expect(page.locator("#advice")).toContainText("type to 4");
  await expect(page.locator("#log li")).toHaveCount(0);
});

test("a double tap plays one move", async ({ page }) => {
  await play(page, "take 1", [20]);
  const chip = button(page, "take 1, leaving 19");
  await chip.scrollIntoViewIfNeeded();
  const { x, y } = (await chip.boundingBox()) ?? { x: 0, y: 0 };
  await page.mouse.click(x + 9, y + 9);
  await page.waitForTimeout(150);
  await page.mouse.click(x + 9, y + 9);
  await button(page, "Hint").click();
  await expect(page.locator("#advice")).not.toBeEmpty();
  await expect(page.locator("#log li")).toHaveCount(2);
});

test("no double press reaches a move button", async ({ page }) => {
  const log = page.locator("#log li");
  await play(page, "take 1..30", [100]);
  await button(page, "More moves").dblclick({ delay: 60 });
  await button(page, "take 9, leaving 91").focus();
  await page.keyboard.press("Enter");
  await page.waitForTimeout(100);
  await page.keyboard.press("Enter");
  await button(page, "Hint").click();
  await expect(page.locator("#advice")).not.toBeEmpty();
  await expect(log).toHaveText(["You take 9, leaving 91.", "I take 29, leaving 62."]);
});

test("a game outlasts a space, a mistake, a typo in From and a reload, but not other rules", async ({
  page,
}) => {
  const log = page.locator("#log li");
  await play(page, "take 1..3", [9]);
  await enter(page, "Your move", "take 2");
  const moves = ["You take 2, leaving 7.", "I take 3, leaving 4."];
  await expect(log).toHaveText(moves);
  await field(page, "Rules").fill("take 1..3 or");
  await expect(page.locator("#marks .problem")).toBeVisible();
  await field(page, "Rules").fill("take  1..3 # three");
  await expect(page.locator("#explanation .badge")).toBeVisible();
  await expect(log).toHaveText(moves);
  await page.getByLabel("Solver starts").check();
  await enter(page, "From", "9x");
  await expect(page.locator("#advice .problem")).toBeVisible();
  await expect(log).toHaveText(moves);
  await page.reload();
  await expect(log).toHaveText(moves);

  await field(page, "Rules").fill("take 1..4");
  await expect(page.locator(".stone")).toHaveCount(9);
  await expect(log).toHaveCount(0);
});

test("the page's own words can be typed", async ({ page }) => {
  await play(page, "split unequal", [7, 5]);
  await enter(page, "Your move", "hint");
  await expect(page.locator("#advice .note")).toContainText(/split \d into/i);
  await enter(page, "Your move", "help");
  await expect(page.getByText("split 7 into 3 and 4", { exact: true })).toBeVisible();
  await enter(page, "Your move", "split heap 1 into 3 and 4");
  await expect(page.locator("#log li")).toHaveCount(2);
  await enter(page, "Your move", "Undo");
  await expect(page.locator(".pile b")).toHaveText(["7", "5"]);
});

test("every heap is shown", async ({ page }) => {
  await play(
    page,
    "take 1..",
    Array.from({ length: 30 }, (_, heap) => 1 + (heap % 3)),
  );
  await button(page, "Take 3 from heap 30").click();
  await button(page, "Move").click();
  await expect(page.locator("#log li").first()).toContainText("1, 2, 0).");
});

test("a race has a button for each move, and the focus stays after the last", async ({ page }) => {
  await play(page, "add 1..20; reaching n >= 100 wins", [80]);
  await button(page, "More moves").click();
  await button(page, "add 20, leaving 100").press("Enter");
  await expect(page.getByText("Game over: you win.")).toBeVisible();
  await expect(page.locator("#verdict")).toBeFocused();
});
