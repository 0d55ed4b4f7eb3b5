// Small screens, fingers, and the board's camera.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { caption, node, pageTest, phone, press, QUEENS, SEND, scrub, step } from "./page.js";
import { IS_FIREFOX } from "./session.js";

const box = (page, selector) => page.locator(selector).first().boundingBox();
const SUDOKU = { problem: ["sudoku", "examples/sudoku.txt"] };

for (const [width, height] of [
  [390, 720],
  [667, 375],
  [360, 560],
]) {
  pageTest(
    `all can be read and reached at ${width}x${height}`,
    { ...SUDOKU, ...phone(width, height) },
    async (page) => {
      assert.equal(
        await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth),
        true,
      );
      for (const part of ["#caption", "#play", "#scrubber"]) {
        const { y, height: own } = await box(page, part);
        assert.ok(y + own <= height, part);
      }
      assert.ok((await box(page, "#board")).height >= 140);
      assert.ok((await box(page, "#board .ruler")).height >= 11);
      await page.click("#tab-tree");
      await page.click("#more");
      assert.ok((await box(page, "#tree")).height >= 100);
      for (const part of ["#tree-panel > .legend", "#previous-solution", "#tree-save", "#hints"])
        assert.ok(await page.isVisible(part), part);
      for (const control of await page.locator(".app :is(button, select, input):visible").all()) {
        const size = await control.boundingBox();
        assert.ok(Math.min(size.width, size.height) >= 43.5, await control.getAttribute("id"));
      }
    },
  );
}

pageTest(
  "a long equation is shown whole",
  { problem: ["equation", "SATURN + URANUS + NEPTUNE + PLUTO = PLANETS"], ...phone(390, 720) },
  async (page) => {
    assert.match(await page.textContent("#title"), /SATURN .* = PLANETS/);
    assert.ok(await page.$eval("#title", (title) => title.scrollWidth <= title.clientWidth));
  },
);

for (const [width, height] of [
  [360, 600],
  [390, 720],
  [667, 375],
  [1024, 768],
]) {
  pageTest(
    `each reason is whole at ${width}x${height}`,
    { ...SEND, viewport: { width, height } },
    async (page) => {
      const last = Number(await page.getAttribute("#scrubber", "max"));
      // Without hints, a reason also lists its facts.
      for (const key of ["Home", "h"]) {
        await press(page, key);
        for (let at = 0; at <= last; at++) {
          await scrub(page, at);
          assert.ok(
            await page.$eval("#caption", (it) => it.scrollHeight <= it.clientHeight + 1),
            `step ${at}`,
          );
          const [reason, controls] = [await box(page, "#reason"), await box(page, ".controls")];
          assert.ok(
            reason.y >= 0 &&
              reason.y + reason.height <= controls.y + 1 &&
              controls.y + controls.height <= height,
          );
        }
      }
    },
  );
}

pageTest(
  "a phone has a tab for each panel, and both solution buttons",
  { ...QUEENS, ...phone(360, 600) },
  async (page) => {
    const shown = async () => {
      const parts = ["board", "tree", "code", "chart"];
      const flags = await Promise.all(parts.map((id) => page.isVisible(`#${id}`)));
      return parts.filter((_, at) => flags[at]);
    };
    assert.deepEqual(await shown(), ["board", "tree"]);
    for (const [tab, others] of [
      ["algorithm", ["code"]],
      ["chart", ["chart"]],
      ["board", []],
    ]) {
      await page.click(`#tab-${tab}`);
      assert.deepEqual(await shown(), ["board", ...others]);
    }
    for (const way of ["next", "next", "previous"]) await page.click(`#${way}-solution`);
    assert.match(await caption(page), /^★ Solution 1 /);
  },
);

pageTest("a drawing that goes on has a shadow at that edge", QUEENS, async (page) => {
  const shadow = () => page.$eval("#tree", (tree) => tree.style.boxShadow);
  assert.equal(await shadow(), "");
  await press(page, "+", "+");
  assert.match(await shadow(), /inset/);
});

for (const [width, height] of [
  [360, 600],
  [600, 700],
  [1000, 700],
]) {
  pageTest(`it fits a sandboxed frame of ${width}x${height}`, SEND, async (page, file) => {
    await page.goto("about:blank");
    await page.setContent(
      `<iframe sandbox="allow-scripts allow-downloads" width="${width}" height="${height}"></iframe>`,
    );
    await page.$eval(
      "iframe",
      (it, html) => it.setAttribute("srcdoc", html),
      readFileSync(file, "utf8"),
    );
    const frame = await (await page.$("iframe")).contentFrame();
    await frame.waitForSelector("#tree .here", { state: "attached" });
    assert.equal(await frame.isVisible("#theme"), false);
    await frame.click("#forward");
    await press(page, "ArrowRight");
    assert.equal(await step(frame), 2, "a click brings the keys into the frame");
    const cut = await frame.$$eval("html, .bar, #code, #caption, #possible, .controls", (all) =>
      all
        .filter(
          (it) => it.scrollWidth > it.clientWidth + 1 || it.scrollHeight > it.clientHeight + 1,
        )
        .map((it) => it.id || it.className || it.tagName),
    );
    assert.deepEqual(cut, []);
    await frame.click("#help");
    await frame.click("#close-guide");
    assert.equal(await frame.isVisible("#guide"), false);
  });
}

pageTest("zooming keeps the move in sight, and keys pan the board", SUDOKU, async (page) => {
  await scrub(page, 20);
  await press(page, "z", "z", "z");
  const [board, aim] = [await box(page, "#board"), await box(page, "#board .aim")];
  assert.ok(aim.width > 100 && aim.x >= board.x && aim.x + aim.width <= board.x + board.width);
  assert.ok(aim.y >= board.y && aim.y + aim.height <= board.y + board.height);
  await page.focus("#board");
  await press(page, "a", "Shift+ArrowUp");
  const moved = await box(page, "#board .aim");
  assert.deepEqual([moved.x - aim.x, moved.y - aim.y].map(Math.round), [80, 80]);
});

if (!IS_FIREFOX) {
  pageTest("a phone takes taps", { ...QUEENS, ...phone(360, 740) }, async (page) => {
    await page.tap("#forward");
    await node(page, 4).tap();
    assert.equal(await caption(page), "✓ Accepted row 1, column 2");
  });

  pageTest(
    "a finger drags a zoomed board, and not the page",
    { ...SUDOKU, ...phone(390, 720) },
    async (page) => {
      for (const button of ["#more", "#board-in", "#board-in"]) await page.tap(button);
      const [before, { x, y }] = [await box(page, "#board .square"), await box(page, "#board")];
      const device = await page.context().newCDPSession(page);
      const touch = (type, ...touchPoints) =>
        device.send("Input.dispatchTouchEvent", { type, touchPoints });
      await touch("touchStart", { x: x + 100, y: y + 200 });
      for (let up = 20; up <= 100; up += 20)
        await touch("touchMove", { x: x + 100, y: y + 200 - up });
      await touch("touchEnd");
      assert.ok(before.y - (await box(page, "#board .square")).y > 70);
      assert.equal(await page.evaluate(() => scrollY), 0);
    },
  );
}
