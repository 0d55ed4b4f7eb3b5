// Small screens, fingers, and the board's camera.

import assert from "node:assert/strict";
import { caption, node, pageTest, press, QUEENS, scrub } from "./page.js";
import { IS_FIREFOX } from "./session.js";

/** Firefox cannot play a phone, so there it is only a small window. */
const phone = (width, height) => ({
  viewport: { width, height },
  ...(IS_FIREFOX ? {} : { isMobile: true, hasTouch: true }),
});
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
      for (const part of ["#board", "#tree"])
        assert.ok((await box(page, part)).height >= 140, part);
      assert.ok((await box(page, "#board .ruler")).height >= 11);
      for (const control of await page.locator(".app :is(button, select, input)").all()) {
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
      await page.tap("#board-in");
      await page.tap("#board-in");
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
