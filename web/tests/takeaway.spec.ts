import { expect } from "@playwright/test";

import { button, downloaded, open, test } from "./fixture";

test("the explanation, the solution, the certificate and the picture can be taken away", async ({
  page,
  context,
}) => {
  const format = page.getByLabel("What to take away");
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await open(page, "take 1 or 4");
  const expected = {
    text: "n % 5 in {0, 2}",
    markdown: "## The law",
    latex: "\\bmod 5",
    python: "def lose(",
    cpp: "bool lose(",
    certificate: '"take 1 or 4"',
  };
  for (const [name, part] of Object.entries(expected)) {
    await format.selectOption(name);
    const text = String(await downloaded(page, () => button(page, "Download").click()));
    expect(text).toContain(part);
    await page.locator("#copy-export").click();
    await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(text);
  }
  expect(String(await downloaded(page, () => button(page, "Download SVG").click()))).toMatch(
    /^<svg.*period 5/s,
  );
  await button(page, "Copy picture").click();
  await expect(page.locator("#copy-picture")).toHaveText("Copied");
});

test("what does not exist is refused with the reason", async ({ page }) => {
  await open(page, "take squares");
  await page.getByLabel("What to take away").selectOption("python");
  await button(page, "Download").click();
  await expect(page.locator("#export-problem")).toContainText("no law");
});
