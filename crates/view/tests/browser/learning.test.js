// The algorithm, the stack of moves, and what is still possible.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { caption, count, HARD, pageTest, press, QUEENS, SEND, save, scrub, texts } from "./page.js";
import { backtrail } from "./session.js";

const lit = async (page) => (await texts(page, "#code [aria-current]")).join();
const stack = (page) => texts(page, "#stack span");
const pencilled = async (page, place, kind = "left") =>
  (await texts(page, `#candidates [data-place="${place}"] .${kind}`)).join("");

/** The squares that are shaded as attacked, on a board of this width. */
async function attacked(page, width) {
  const steps = await page.getAttribute("#attacked path", "d");
  const corner = await page.getAttribute("#board .square", "d");
  const [left, top] = corner.match(/\d+/g).map(Number);
  const squares = [...steps.matchAll(/M(\d+) (\d+)/g)];
  return squares.map(([, x, y]) => (width * (y - top) + (x - left)) / 48).sort((a, b) => a - b);
}

pageTest("each step lights its line, and the stack has its moves", SEND, async (page) => {
  const lines = backtrail(["trace", ...SEND.problem, "--json", "--deductions"]).trim();
  const events = lines.split("\n").slice(0, -1).map(JSON.parse);
  const LINES = {
    deduce: "deduce what is forced",
    accept: "else: make the move",
    reject: "if it fails: refuse it",
    undo: "undo the move",
    solution: "if solved: report it",
  };
  assert.deepEqual([await lit(page), await stack(page)], ["search():", ["No move is made"]]);
  const made = [];
  for (const { event, move, chain = [] } of events) {
    for (const _ of chain) {
      await press(page, "ArrowRight");
      assert.equal(await lit(page), "by what it would force");
      assert.deepEqual(await texts(page, "#stack .tried span"), [move]);
    }
    await press(page, "ArrowRight");
    if (event === "accept") made.unshift(move);
    if (event === "undo") made.shift();
    assert.equal(await lit(page), LINES[event]);
    assert.deepEqual(await texts(page, "#stack .made span"), made);
  }
});

pageTest("the algorithm has only the lines that the search runs", QUEENS, async (page) => {
  assert.doesNotMatch(await page.textContent("#code"), /force|clash/);
  await scrub(page, 6);
  assert.deepEqual(await stack(page), ["row 2, column 1", "row 1, column 2", "row 0, column 0"]);
  assert.deepEqual(await texts(page, "#stack b"), ["✕", "2", "1"]);
});

pageTest(
  "without pruning the queens are checked on a full board",
  { problem: ["queens", "4", "--no-prune"] },
  async (page) => {
    assert.match(await page.textContent("#code"), /check only a full board/);
    await scrub(page, 4);
    assert.match(await caption(page), /row 3, column 0: the queens at 0,0 and 1,0 share a column/);
  },
);

pageTest(
  "a deep stack counts its earlier moves",
  { problem: ["combinations", "70", "--k", "70"] },
  async (page) => {
    await press(page, "n");
    assert.deepEqual((await stack(page)).slice(-2), ["21 in position 21", "20 earlier moves"]);
  },
);

pageTest("attacked squares come and go with the queens", QUEENS, async (page) => {
  const corner = [1, 2, 3, 4, 5, 8, 10, 12, 15];
  for (const [step, squares] of [
    [1, corner],
    [6, [1, 2, 3, 4, 5, 7, 8, 9, 10, 11, 12, 14, 15]],
    [9, corner],
    [0, []],
    [2, corner],
  ]) {
    await scrub(page, step);
    assert.deepEqual(await attacked(page, 4), squares, `step ${step}`);
  }
  assert.match((await save(page, "#board-save"))[1], /id="attacked"><path d="M/);
  await press(page, "h");
  assert.deepEqual([await attacked(page, 4), await page.isVisible("#possible")], [[], false]);
  await page.click("#hints");
  assert.deepEqual(await attacked(page, 4), corner);
});

pageTest(
  "a sudoku's candidates agree with its board, wherever it is scrubbed to",
  { problem: ["sudoku", "-"], input: HARD },
  async (page) => {
    const read = (selector) =>
      page.$$eval(selector, (all) =>
        all.map((it) => [Number(it.closest("[data-place]").dataset.place), it.textContent]),
      );
    const units = (at) => [
      Math.floor(at / 9),
      at % 9,
      `${Math.floor(at / 27)} ${Math.floor((at % 9) / 3)}`,
    ];
    const sees = (a, b) => units(a).some((unit, at) => unit === units(b)[at]);
    for (let jump = 0; jump < 25; jump++) {
      await scrub(page, (jump * 397) % 2200);
      const [values, left] = [await read("#marks text"), await read("#candidates .left")];
      const expected = [];
      for (let cell = 0; cell < 81; cell++) {
        if (values.some(([place]) => place === cell)) continue;
        for (const digit of "123456789") {
          if (!values.some(([place, value]) => value === digit && sees(place, cell)))
            expected.push([cell, digit]);
        }
      }
      assert.deepEqual(left.sort(), expected.sort(), await caption(page));
    }
  },
);

pageTest("an equation's table shows what each step rules out", SEND, async (page) => {
  assert.deepEqual(
    [await pencilled(page, 0), await pencilled(page, 2)],
    ["123456789", "0123456789"],
  );
  await scrub(page, 2);
  assert.match(await caption(page), /^◇ Forced M = 1: .* which is from 1072 to 9816$/);
  assert.deepEqual(
    [await pencilled(page, 2), await pencilled(page, 2, "ruled-out")],
    ["02345678", "1"],
  );
  await scrub(page, 5);
  assert.deepEqual(
    [await pencilled(page, 2), await pencilled(page, 2, "ruled-out")],
    ["345678", "2"],
  );
  assert.doesNotMatch(await page.textContent("#marks"), /\.\./);
  await press(page, "h");
  assert.match(await page.textContent("#marks"), /3\.\.8/);
  assert.match(await caption(page), /\(given S=9, E in 2\.\.7, /);
});

pageTest(
  "values that are too many to name are a range",
  { problem: ["equation", "A + B = C", "--base", "36"] },
  async (page) => assert.match(await pencilled(page, 0), /^\d+\.\.\d+$/),
);

pageTest(
  "the tray has the items that are left, as text",
  { problem: ["permutations", "<i>", "b", "b"] },
  async (page) => {
    assert.deepEqual(await texts(page, "#tray li"), ["<i>", "b×2"]);
    await scrub(page, 3);
    assert.deepEqual(await texts(page, "#tray li:not(.used)"), ["b"]);
    await press(page, "ArrowLeft");
    assert.deepEqual(await texts(page, "#tray li:not(.used)"), ["b×2"]);
    assert.equal(await count(page, "#tray i, #stack i"), 0);
  },
);

pageTest(
  "a piece is on the board or in the tray",
  { problem: ["pack", "3x7", "tetrominoes", "--holes", "1"] },
  async (page) => {
    assert.equal(await count(page, "#tray svg"), 5);
    for (const step of [40, 3, 25]) {
      await scrub(page, step);
      const laid = new Set(await texts(page, "#marks text"));
      assert.deepEqual((await texts(page, "#tray .used b")).sort(), [...laid].sort());
    }
  },
);

pageTest(
  "a long trace stays small, and says where its hints end",
  { problem: ["rooks", "-", "--k", "2"], input: `${"#".repeat(16)}\n`.repeat(16) },
  async (page, file) => {
    assert.ok(statSync(file).size < 2e6);
    await press(page, "ArrowRight");
    assert.equal((await attacked(page, 16)).length, 30);
    await press(page, "End", "PageUp");
    assert.deepEqual(await attacked(page, 16), []);
    assert.equal(await page.textContent("#possible"), "No hints this far into the trace");
  },
);
