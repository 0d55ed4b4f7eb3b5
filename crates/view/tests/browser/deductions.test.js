// Forced values on the page.

import assert from "node:assert/strict";
import {
  caption,
  count,
  HARD,
  node,
  nodes,
  pageTest,
  places,
  press,
  SEND,
  scrub,
  step,
} from "./page.js";
import { backtrail } from "./session.js";

const sudoku = (input) => ({ problem: ["sudoku", "-"], input });
const EASY = { problem: ["sudoku", "examples/sudoku.txt"] };

pageTest("a sudoku opens with its clues, and is filled step by step", EASY, async (page) => {
  assert.equal(await count(page, "#marks > g"), 30);
  await press(page, "ArrowRight");
  assert.match(await caption(page), /^◇ Forced cell \d,\d = \d: the only value left, as row/);
  assert.deepEqual(
    [await count(page, "#marks > .deduced"), await count(page, "#board .cause")],
    [1, 8],
  );
  await press(page, "o");
  assert.deepEqual([await step(page), await count(page, "#marks > g")], [51, 81]);

  assert.equal(await count(page, "#tree .deduced"), 52);
  await press(page, "f", "ArrowLeft");
  assert.deepEqual([await nodes(page, ".deduced"), await step(page)], [[1], 50]);
  await node(page, 1).dblclick();
  assert.ok((await count(page, "#tree .deduced")) > 20);
});

pageTest("a refusal is drawn with its chain", sudoku(HARD), async (page) => {
  const lines = backtrail(["trace", "sudoku", "-", "--json", "--deductions"], HARD)
    .trim()
    .split("\n");
  const events = lines.slice(0, -1).map((line) => JSON.parse(line));
  const steps = events.flatMap((event) => [...(event.chain ?? []), event]);
  assert.equal(Number(await page.getAttribute("#scrubber", "max")), steps.length);
  const cell = ({ move }) => 9 * Number(move[5]) + Number(move[7]);
  const refusals = steps.filter((event) => event.chain);
  for (const refusal of [refusals[0], refusals.at(-1), refusals[9]]) {
    await scrub(page, steps.indexOf(refusal) + 1);
    assert.equal(await caption(page), `✕ Refused ${refusal.move}: ${refusal.reason}`);
    const forced = refusal.chain.map(cell).sort((a, b) => a - b);
    assert.deepEqual(await places(page, ".order"), forced);
    assert.equal(await count(page, "#marks > .supposed"), forced.length + 1);
    await press(page, "ArrowLeft");
    assert.ok((await caption(page)).startsWith(`◇ Would force if ${refusal.move}, then `));
  }
  await press(page, "n");
  assert.deepEqual([await count(page, "#marks > g"), await count(page, ".supposed")], [81, 0]);
  await press(page, "Home");
  assert.equal(await count(page, "#marks > g"), 21);
});

pageTest("clues that clash are marked", sudoku(`553070000${HARD.slice(9)}`), async (page) => {
  assert.match(
    await caption(page),
    /^✕ No solution the clues at 0,0 and 0,1 clash: 5 is twice in row 0/,
  );
  assert.deepEqual(await places(page, "rect.conflict"), [0, 1]);
});

pageTest("each letter of an equation comes with a reason", SEND, async (page) => {
  assert.equal(await count(page, "#marks > g"), 0);
  const letters = new Set();
  while (!(await caption(page)).includes("Solution")) {
    await press(page, "ArrowRight");
    letters.add((await caption(page)).match(/^(?:◇ Forced|✓ Accepted) (\w) = /)?.[1]);
  }
  assert.equal([...letters].sort().join(""), "DEMNORSY");
});

for (const [problem, input] of [
  [["colouring", "examples/borders.txt", "--colours", "2"]],
  [SEND.problem],
  [["sudoku", "-"], HARD],
]) {
  pageTest(`a chain's numbers cover no text in ${problem[0]}`, { problem, input }, async (page) => {
    while ((await count(page, "#board .order")) === 0) await press(page, "ArrowRight");
    const covered = await page.evaluate(() => {
      const { x, y, width } = document
        .querySelector("#board .order circle")
        .getBoundingClientRect();
      const isCovered = (text) => {
        const box = text.getBoundingClientRect();
        // A text's box is higher than its letters.
        const [top, bottom] = [box.top + 0.25 * box.height, box.bottom - 0.25 * box.height];
        const beside = Math.max(box.left - x - width / 2, x + width / 2 - box.right, 0);
        return (
          Math.hypot(beside, Math.max(top - y - width / 2, y + width / 2 - bottom, 0)) < width / 2
        );
      };
      const all = [...document.querySelectorAll("#marks text, #stage > text")];
      return all.filter(isCovered).map((text) => text.textContent);
    });
    assert.deepEqual(covered, []);
  });
}
