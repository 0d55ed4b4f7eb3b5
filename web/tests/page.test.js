// The first sight, long and large work, phones, themes and keys.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { GALLERY } from "../site/gallery.js";
import { count, link, settled, textOf, viewer, visit } from "./site.js";

const site = await visit();
after(() => site.close());

test("it opens on four queens, ready to play", async () => {
  const page = await site.open();
  const frame = await viewer(page);
  assert.match(await frame.locator("#totals").textContent(), /^60 attempts/u);
  const play = await frame.locator("#play").boundingBox();
  assert.ok(play.y + play.height <= page.viewportSize().height);
  await frame.locator("#play").click();
  await frame.locator("#verdict.reject").waitFor();
  assert.deepEqual(page.faults, []);
});

test("a long count shows its progress, and Stop ends it", async () => {
  const page = await site.open(link("count", "queens", { size: "21" }));
  await page.waitForSelector("#progress[value]");
  assert.match(await textOf(page, "#detail"), /%.* found/u);
  await page.click("#stop");
  assert.equal(await textOf(page, "#status"), "Stopped.");
  assert.equal(await textOf(page, "#answer"), "");
  await page.click("#verbs [name=count]");
  await page.keyboard.press("Escape");
  assert.equal(await textOf(page, "#status"), "Stopped.");
  await page.click("#verbs [name=count]");
  await page.fill("[name=size]", "8");
  assert.match(await settled(page), /problem has changed/u);
  assert.equal(await count(page), "92");
  assert.deepEqual(page.faults, []);
});

test("a problem that outgrows the memory says so, and keeps its input", async () => {
  const maze = `${".".repeat(22)}\n`.repeat(22);
  const before = () => Object.defineProperty(navigator, "deviceMemory", { value: 1 / 16 });
  const page = await site.open(link("count", "maze", { maze }), { before });
  assert.match(await settled(page), /outgrows the page's memory, which is 16 MiB/u);
  assert.equal(await page.inputValue("[name=maze]"), maze);
  await page.fill("[name=maze]", "..\n..\n");
  assert.equal(await count(page), "2");
  assert.deepEqual(page.faults, []);
});

test("it says the same where the browser has less memory than it told", async (context) => {
  const small = await visit({ switches: ["--js-flags=--wasm-max-mem-pages=1024"] });
  context.after(() => small.close());
  const page = await small.open(link("count", "knight", { size: "8x8", closed: "yes" }));
  assert.match(await settled(page), /outgrows the page's memory/u);
  await page.fill("[name=size]", "5x6");
  assert.equal(await count(page), "8");
  assert.deepEqual(page.faults, []);
});

test("a huge answer is shown in part, and says so", async () => {
  const page = await site.open(link("solve", "queens", { size: "70000", given: "65536,3" }));
  assert.equal(await settled(page), "One solution.");
  assert.equal((await textOf(page, "#output")).split(" ")[65536], "3");
  assert.match(await textOf(page, "#answer small"), /too large to show whole/u);
  assert.equal(await page.locator("#answer img").count(), 0);
});

test("on a phone nothing is wider than the screen, and a tap draws", async () => {
  const page = await site.open("", { viewport: { width: 360, height: 700 }, hasTouch: true });
  await page.tap("#problem summary");
  for (const { title } of GALLERY) {
    await page.tap(`#gallery >> text=${title}`);
    await page.tap("#verbs [name=solve]");
    await settled(page);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), title);
  }
  await page.tap(".cells > :first-child");
  assert.match(await page.inputValue("[name=board]"), /^\.#{7}\n/u);
  assert.deepEqual(page.faults, []);
});

test("the page and its viewer follow the system's theme, and then the button", async () => {
  const page = await site.open("", { colorScheme: null });
  const frame = await viewer(page);
  for (const theme of ["light", "dark", "light"]) {
    await page.waitForSelector(`html[data-theme=${theme}]`);
    await frame.locator(`html[data-theme=${theme}]`).waitFor();
    await page.click("#theme");
  }
  const dark = await site.open("", { colorScheme: "dark" });
  await (await viewer(dark)).locator("html[data-theme=dark]").waitFor();
  assert.ok(await dark.isVisible("html[data-theme=dark]"));
});

test("keys alone choose a problem, draw on it, ask and step", async () => {
  const page = await site.open();
  const tabTo = async (selector) => {
    for (let tabs = 0; tabs < 60; tabs++) {
      await page.keyboard.press("Tab");
      if (await page.evaluate((it) => document.activeElement.matches(it), selector)) return;
    }
    assert.fail(`no tab reaches ${selector}`);
  };
  await tabTo("#gallery :nth-child(2)");
  await page.keyboard.press("Enter");
  await tabTo(".cells > *");
  for (const key of ["ArrowDown", "ArrowRight", "ArrowRight", "Space"])
    await page.keyboard.press(key);
  assert.equal(await page.inputValue("[name=given]"), "1,2");
  await tabTo("#verbs [name=trace]");
  await page.keyboard.press("Enter");
  await settled(page);
  const frame = await viewer(page);
  await tabTo("iframe");
  await page.keyboard.press("n");
  await frame.locator("#verdict.solution").waitFor();
  assert.deepEqual(page.faults, []);
});
