// The mode that asks "accepted or refused?".

import assert from "node:assert/strict";
import {
  caption,
  count,
  pageTest,
  phone,
  places,
  press,
  QUEENS,
  SEND,
  scrub,
  step,
  texts,
} from "./page.js";
import { IS_FIREFOX } from "./session.js";

const score = (page) => page.textContent("#score");

pageTest("the quiz asks, marks and scores, by the keyboard", QUEENS, async (page) => {
  await press(page, "q");
  assert.equal(await caption(page), "Your turn row 0, column 0: accepted or refused?");
  await press(page, "ArrowRight", " ");
  assert.deepEqual([await step(page), await score(page)], [0, "0 of 0 right"]);
  await press(page, "1");
  assert.equal(await caption(page), "Right! ✓ Accepted row 0, column 0: it passes the check");
  await press(page, "ArrowRight", "1", "2");
  assert.equal(
    await caption(page),
    "Wrong. ✕ Refused row 1, column 0: same column as the queen at 0,0",
  );
  assert.equal(await score(page), "1 of 2 right");

  await press(page, "ArrowLeft", "ArrowRight");
  assert.match(await caption(page), /^Wrong/, "a question is asked once");
  await press(page, " ", "ArrowLeft");
  assert.match(await caption(page), /^Wrong/, "a step back leaves the question");
  await press(page, "q", "ArrowRight");
  assert.equal(await caption(page), "✕ Refused row 1, column 1: same diagonal as the queen at 0,0");
  assert.equal(await count(page, "#tree .node"), 61);
});

pageTest("a question shows the move and nothing of its answer", QUEENS, async (page) => {
  await scrub(page, 2);
  await press(page, "q");
  const shapes = [];
  for (const [square, answer] of [
    [5, "2"],
    [6, "1"],
  ]) {
    assert.deepEqual(await places(page, ".aim"), [square]);
    assert.deepEqual(await places(page, "#marks > g"), [0]);
    assert.equal(await count(page, "#board :is(.cross, .conflict, .reject), #tree .fruitful"), 0);
    assert.equal(await page.getAttribute("#attacked path", "d"), "");
    assert.equal(await count(page, "#tree .node"), square - 2);
    assert.deepEqual(await texts(page, "#code [aria-current]"), ["check that it is safe"]);
    assert.equal(await page.isVisible("#ticks"), false);
    shapes.push(await page.$eval("#tree .here", (ring) => ring.parentElement.innerHTML));
    await press(page, answer, " ");
  }
  assert.equal(shapes[0], shapes[1]);
  assert.equal(await score(page), "2 of 2 right");
});

pageTest(
  "a move is asked about before its chain, and the quiz comes to an end",
  SEND,
  async (page) => {
    await press(page, "q");
    assert.equal(await caption(page), "Your turn E = 4: accepted or refused?");
    await press(page, "2");
    assert.match(await caption(page), /^Right! ✕ Refused E = 4: .* must be 78/);
    await press(page, " ");
    assert.equal(await count(page, "#board :is(.supposed, .order), #candidates > g"), 0);
    await press(page, "1", " ", "1", " ", "2", " ");
    assert.equal(await score(page), "3 of 4 right, and no more questions");
    await press(page, "q", "q");
    assert.deepEqual(
      [await caption(page), await score(page)],
      ["Your turn E = 4: accepted or refused?", "0 of 0 right"],
    );
  },
);

pageTest(
  "a search without attempts has no quiz",
  { problem: ["sudoku", "examples/sudoku.txt"] },
  async (page) => {
    await press(page, "q");
    assert.deepEqual(
      [await page.isVisible("#quiz"), await page.isVisible("#score")],
      [false, false],
    );
  },
);

if (!IS_FIREFOX) {
  pageTest("the quiz takes taps", { ...QUEENS, ...phone(360, 600) }, async (page) => {
    for (const button of ["quiz", "answer-refused", "next-question", "answer-refused"])
      await page.tap(`#${button}`);
    assert.match(await caption(page), /^Right! ✕ Refused row 1, column 0/);
    assert.equal(await score(page), "1 of 2 right");
  });
}
