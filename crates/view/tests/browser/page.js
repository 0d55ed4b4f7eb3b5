// What the tests do to a page, and read from it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { download, IS_FIREFOX, launch, open, trace } from "./session.js";

let browser;
before(async () => {
  browser = await launch();
});
after(() => browser.close());

/** A test on a problem's page, which must raise no error and ask for nothing but itself. */
export function pageTest(name, { problem, input, ...options }, body) {
  test(name, async () => {
    const file = trace(problem, input);
    const { page, faults } = await open(browser, file, options);
    await body(page, file);
    assert.deepEqual(faults, []);
    await page.close();
  });
}

export const QUEENS = { problem: ["queens", "4"] };
export const SEND = { problem: ["equation", "SEND + MORE = MONEY"] };
export const HARD =
  "800000000003600000070090200050007000000045700000100030001000068008500010090000400";

/** Firefox cannot play a phone, so there it is only a small window. */
export const phone = (width, height) => ({
  viewport: { width, height },
  ...(IS_FIREFOX ? {} : { isMobile: true, hasTouch: true }),
});

export const texts = async (page, selector) =>
  (await page.locator(selector).allTextContents()).map((text) => text.trim());
export const caption = async (page) =>
  (await page.textContent("#caption")).replace(/\s+/g, " ").trim();
export const step = async (page) => Number(await page.inputValue("#scrubber"));
export const scrub = (page, to) => page.fill("#scrubber", String(to));
export const count = (page, selector) => page.locator(selector).count();
export const numbers = (page, selector, name) =>
  page.$$eval(
    selector,
    (all, key) => all.map((one) => Number(one.dataset[key])).sort((a, b) => a - b),
    name,
  );
export const places = (page, selector) => numbers(page, `#board ${selector}`, "place");
export const nodes = (page, selector) => numbers(page, `#tree ${selector}`, "node");
export const node = (page, number) => page.locator(`#tree [data-node="${number}"]`);

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

export async function save(page, button) {
  const [name, path] = await download(page, button);
  const svg = readFileSync(path, "utf8");
  const root = (text) => {
    const parsed = new DOMParser().parseFromString(text, "image/svg+xml");
    return !parsed.querySelector("parsererror") && parsed.documentElement instanceof SVGSVGElement;
  };
  assert.ok(await page.evaluate(root, svg), "a saved drawing is SVG");
  return [name, svg];
}
