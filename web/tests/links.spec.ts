// Links, and the page while the solver loads.

import { expect } from "@playwright/test";

import { fragmentOf, stateOf } from "../src/link";
import { freshState } from "../src/state";
import { button, field, link, menu, site, test, WYTHOFF } from "./fixture";

const COUNT = "count n in 1..2024 where lose(n)";
/** One link of each version, as it was released. */
const SAMPLES = [
  "#rules=take+1+or+4&question=count+n+in+1..2024+where+lose%28n%29",
  "#check=73c0e8ac&rules=param+k+%3D+3%3B+take+1+or+k&question=count+n+in+1..2024+where+lose%28n%29&set.k=4&v=2",
];

test("a link that is cut or changed anywhere is seen to be damaged", () => {
  const shared = freshState({
    rules: WYTHOFF,
    question: "é 🪨",
    params: [["k", "{1, 4}"]],
    starter: "second",
    guess: true,
  });
  const fragment = fragmentOf(shared);
  expect(stateOf(fragment)).toEqual(shared);
  for (let end = 2; end < fragment.length; end++) {
    const changed = `${fragment.slice(0, end)}Q${fragment.slice(end + 1)}`;
    expect([stateOf(fragment.slice(0, end)).doubt, stateOf(changed).doubt], changed).toEqual([
      "damaged",
      "damaged",
    ]);
  }
});

test("a damaged link says so, answers nothing, and stays in the address bar", async ({ page }) => {
  const whole = link("take 1 or 4", COUNT);
  const cut = whole.slice(0, whole.indexOf("+where"));
  await page.goto(cut);
  await expect(page.getByRole("alert")).toContainText("damaged");
  await expect(menu(page)).toBeEnabled();
  await button(page, "Ask").click();
  await expect(page.locator("#answer output")).toHaveCount(0);
  expect(page.url()).toBe(cut);

  await button(page, "Open what is left of it").click();
  await expect(page.locator("#answer")).toContainText("Press Enter");
  await page.goBack();
  await expect(page.getByRole("alert")).toContainText("damaged");
  expect(page.url()).toBe(cut);
});

test("a link of each version opens", async ({ page }) => {
  for (const [version, sample] of SAMPLES.entries()) {
    await page.goto(site + sample);
    await expect(page.getByRole("alert")).toHaveText(version ? "" : /no check/);
    await expect(page.locator("#answer output")).toHaveText("809");
    expect(page.url()).toBe(site + sample);
  }
});

test("a link with no check gets one only when the user vouches for it", async ({ page }) => {
  await page.goto(`${site}#rules=take+1+or+4&question=count+n+in+1..2024`);
  await page.getByLabel("Guess").check();
  await expect(page).toHaveURL(/#rules=.*guess=1$/);
  await button(page, "They are whole").click();
  await expect(page).toHaveURL(/#check=/);
});

test("what is done while the solver loads loses nothing", async ({ page }) => {
  let arrive: () => void = () => undefined;
  const arrival = new Promise<void>((go) => (arrive = go));
  await page.route("**/*.wasm", (route) => arrival.then(() => route.continue()));
  const shared = link("take 1 or 4", COUNT);
  await page.goto(shared, { waitUntil: "commit" });
  await expect(page.getByText("Loading the solver")).toBeVisible();
  await button(page, "Ask").click();
  expect(page.url()).toBe(shared);
  await field(page, "Rules").fill("take 1..3");
  arrive();
  await expect(page.locator("#answer output")).toHaveText("506");
  await expect(menu(page).locator("option", { hasText: "wythoff" })).toHaveCount(1);
});

for (const file of ["*.wasm", "worker-*.js"]) {
  test(`a failed fetch of ${file} can be tried again`, async ({ page, context }) => {
    await context.route(`**/${file}`, (route) => route.abort(), { times: 1 });
    await page.goto(link("take 1 or 4", COUNT));
    await button(page, "Retry").click();
    await expect(page.locator("#answer output")).toHaveText("809");
    await expect(menu(page).locator("option", { hasText: "wythoff" })).toHaveCount(1);
  });
}
