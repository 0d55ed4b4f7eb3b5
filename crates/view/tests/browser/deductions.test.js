// Forced values on the page.

import assert from "node:assert/strict";
import { caption, count, node, nodes, pageTest, places, press, scrub, step } from "./page.js";
import { backtrail } from "./session.js";

const HARD = "800000000003600000070090200050007000000045700000100030001000068008500010090000400";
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

pageTest(
  "each letter of an equation comes with a reason",
  { problem: ["equation", "SEND + MORE = MONEY"] },
  async (page) => {
    assert.equal(await count(page, "#marks > g"), 0);
    const letters = new Set();
    while (!(await caption(page)).includes("Solution")) {
      await press(page, "ArrowRight");
      letters.add((await caption(page)).match(/^(?:◇ Forced|✓ Accepted) (\w) = /)?.[1]);
    }
    assert.equal([...letters].sort().join(""), "DEMNORSY");
  },
);
