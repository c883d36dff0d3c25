// Nothing of an earlier state is shown, and nothing of the user's is lost.

import { expect } from "@playwright/test";

import { button, field, menu, open, pick, test, WYTHOFF } from "./fixture";

test("an answer goes as soon as its question is edited", async ({ page }) => {
  await open(page, "take 1 or 4", "win(9)");
  await expect(page.locator("#answer output")).toHaveText("true");
  await field(page, "Question").fill("win(10)");
  await expect(page.locator("#answer")).not.toContainText("true");
  await button(page, "Ask").click();
  await expect(page.locator("#answer output")).toHaveText("false");
});

test("a bad range shows no picture, and leaves the focus in the editor", async ({ page }) => {
  await open(page, "take 1 or 4");
  for (const to of ["", "1000000000"]) {
    await page.getByLabel("Up to").fill("30");
    await expect(page.locator("#drawing .frame")).toHaveAttribute("data-across", "31");
    await page.getByLabel("Up to").fill(to);
    await field(page, "Rules").fill(to ? "take 1..3" : "take 1, 2");
    await expect(page.locator("#explanation")).toContainText(to ? "n % 4" : "n % 3");
    await expect(page.locator("#drawing")).toHaveText(/“Up to” must be a whole number/);
    await expect(field(page, "Rules")).toBeFocused();
  }
});

test("a mistake in the rules clears every result", async ({ page }) => {
  await open(page, "take 1 or 4");
  await expect(page.locator("#explanation .badge")).toHaveText("proved");
  await field(page, "Rules").fill("take 1 or");
  await expect(page.locator("#marks .problem")).toBeVisible();
  await expect(page.locator(".badge, output, #drawing svg, .stone")).toHaveCount(0);
  await expect(button(page, "Download")).toBeDisabled();
});

test("the user's own game outlasts a pick from the menu", async ({ page }) => {
  await open(page, "take 2 or 7", "win(11)");
  for (const back of [() => page.goBack(), () => menu(page).selectOption("your own")]) {
    await pick(page, "nim");
    await expect(field(page, "Rules")).toContainText("take 1..");
    await back();
    await expect(field(page, "Rules")).toHaveText("take 2 or 7");
    await expect(field(page, "Question")).toHaveValue("win(11)");
  }
});

test("From and Heaps stay with the game that they were set for", async ({ page }) => {
  await open(page, "take 1..");
  await page.getByRole("combobox", { name: "Heaps" }).selectOption("3");
  await field(page, "From").fill("3, 4, 5");
  await button(page, "New game").click();
  await expect(page.locator(".pile")).toHaveCount(3);
  await field(page, "Rules").fill("add 1..10; reaching n >= 100 wins");
  await expect(field(page, "From")).toHaveValue("0");
  await pick(page, "kayles");
  await expect(field(page, "From")).toHaveValue("21");
  await expect(page.getByRole("combobox", { name: "Heaps" })).toHaveValue("");
});

test("params, the starter and guessing have controls", async ({ page }) => {
  const answer = page.locator("#answer output");
  await open(page, "param k = 3; take 1..k", "period()");
  await field(page, "Param k").fill("6");
  await expect(answer).toHaveText("7");
  await expect(page.locator("#drawing")).toContainText("period 7");
  await field(page, "Param k").fill("6 +");
  await expect(page.locator("#marks .problem")).toBeVisible();
  await expect(field(page, "Param k")).toBeFocused();
  await button(page, "Reset").click();
  await expect(answer).toHaveText("4");
  await button(page, "Raise k").click();
  await expect(answer).toHaveText("5");
  await field(page, "Rules").fill("param k = 8; take 1..k");
  await expect(answer).toHaveText("9");

  await open(page, "players Ann, Ben; Ann: take 2 or 4; Ben: take 1 or 3", "win(1)");
  await expect(answer).toHaveText("false");
  await page.getByLabel("Starter").selectOption("Ben");
  await expect(answer).toHaveText("true");

  await open(page, "move n -= d for d in divisors(n) if d < n", "grundy(10^18)");
  await page.getByLabel("Guess").check();
  await expect(page.locator("#answer .badge")).toHaveText("conjectured");
});

test("any slice of three piles can be drawn", async ({ page }) => {
  await open(page, "piles a, b, c; take 1..");
  await page.getByRole("spinbutton", { name: "c =" }).fill("5");
  await expect(page.locator("#drawing")).toContainText("c = 5");
  await page.locator("#canvas").press("ArrowUp");
  await expect(page.locator("#inspected")).toContainText(/a = 0, b = 0, c = 5.*take 5 from c/);
});

test("a grid fills its panel at any range, and one pile opens wide enough for its period", async ({
  page,
}) => {
  const frame = page.locator("#drawing .frame");
  await open(page, WYTHOFF);
  for (const to of [24, 170, 180, 310, 700]) {
    await page.getByLabel("Up to").fill(String(to));
    await page.keyboard.press("Enter");
    await expect(frame).toHaveAttribute("data-across", String(to === 700 ? 702 : to + 1));
    expect(Number(await frame.getAttribute("width"))).toBeGreaterThan(550);
  }
  await pick(page, "kayles");
  await expect(page.getByLabel("Up to")).toHaveValue("107");
  await expect(page.locator("#drawing .period").first()).toBeVisible();
});
