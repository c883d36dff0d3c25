// The main jobs of a pupil, a coach and a setter. They run in Chromium, in Firefox, and by touch at a phone's size.

import { expect } from "@playwright/test";

import {
  ask,
  button,
  downloaded,
  enter,
  field,
  menu,
  open,
  pick,
  play,
  site,
  test,
  WYTHOFF,
} from "./fixture";

test("a pupil plays to the end, with advice", async ({ page, press }) => {
  const advice = page.locator("#advice");
  await play(page, "take 1 or 4", [9]);
  await enter(page, "Your move", "take 3");
  await expect(advice).toContainText("is not legal");
  await press(button(page, "take 1, leaving 8"));
  await expect(page.locator("#log li")).toHaveCount(2);
  await press(button(page, "Why"));
  await expect(advice).toContainText("The refutation: I take 1, leaving 7.");
  await press(button(page, "Undo"));
  await expect(page.locator(".stone")).toHaveCount(9);

  await press(button(page, "Take 4 from n"));
  await press(button(page, "Move"));
  await expect(page.locator("#log li").first()).toHaveText("You take 4, leaving 5.");
  await page.reload();
  await press(page.locator("#choices button", { hasText: "leaving 0" }));
  await expect(page.locator("#verdict")).toHaveText("Game over: you win.");
});

test("a pupil splits a heap by tapping", async ({ page, press }) => {
  await play(page, "take 1, 2 may split", [9]);
  await press(page.locator(".stone").nth(8));
  await press(page.getByLabel("splits before it"));
  await press(page.locator(".stone").nth(3));
  await expect(field(page, "Your move")).toHaveValue("take 1 from n and split the rest into 3 and 5");
  await press(button(page, "Move"));
  await expect(page.locator("#log li").first()).toContainText("leaving (3, 5)");
});

test("a coach reads the picture, plays from it, and saves it", async ({ page, press }) => {
  await open(page, WYTHOFF);
  await expect(page.locator("#drawing .frame")).toHaveAttribute("data-across", "25");
  await press(page.locator("#drawing svg"));
  await expect(page.locator("#inspected")).toContainText("player wins");
  for (const [key, count] of [
    ["ArrowLeft", 25],
    ["ArrowDown", 25],
    ["ArrowRight", 3],
    ["ArrowUp", 6],
  ] as const) {
    for (let step = 0; step < count; step++) await page.keyboard.press(key);
  }
  await expect(page.locator("#inspected")).toContainText(/a = 3, b = 6.*take 1 from b, leaving \(3,\s5\)/);
  await press(button(page, "Play from here"));
  await expect(page.locator(".stone")).toHaveCount(9);

  const png = await downloaded(page, () => press(button(page, "Download PNG")));
  const width = Number(await page.locator("#drawing svg").getAttribute("width"));
  expect([png.toString("latin1", 1, 4), png.readUInt32BE(16)]).toEqual(["PNG", 2 * width]);
});

test("a setter types rules, sets a param, asks, shares, and takes the solution", async ({ page, press }) => {
  const answer = page.locator("#answer output");
  await page.goto(site);
  await expect(answer).toHaveText("809");
  await press(field(page, "Rules"));
  await page.keyboard.press("ControlOrMeta+A");
  await page.keyboard.type("param k = 3; take 1..k");
  await ask(page, "count n in 1..10^18 where lose(n)");
  await expect(answer).toHaveText("250000000000000000");
  await press(button(page, "Raise k"));
  await expect(answer).toHaveText("200000000000000000");
  await expect(page.locator("#explanation")).toContainText("n % 5 == 0");
  await page.getByLabel("What to take away").selectOption("python");
  expect(String(await downloaded(page, () => press(button(page, "Download"))))).toContain("n % 5 == 0");

  const shared = await page.evaluate(() => location.href);
  await pick(page, "nim");
  await page.evaluate(() => {
    history.back();
  });
  await expect(menu(page)).toHaveValue("");
  await page.goto("about:blank");
  await page.goto(shared);
  await expect(field(page, "Param k")).toHaveValue("4");
  await expect(answer).toHaveText("200000000000000000");
});
