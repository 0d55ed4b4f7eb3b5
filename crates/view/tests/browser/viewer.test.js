// The page in a real browser: what it shows as it is stepped, scrubbed and clicked.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import {
  caption,
  count,
  node,
  nodes,
  pageTest,
  places,
  press,
  QUEENS,
  save,
  scrub,
  step,
} from "./page.js";
import { backtrail, IS_FIREFOX } from "./session.js";

pageTest("stepping shows the move, its conflict, the reason and the path", QUEENS, async (page) => {
  assert.equal(
    await page.textContent("#totals"),
    "60 attempts · 16 accepted · 44 refused · 2 solutions",
  );
  assert.equal(await count(page, "#tree .node"), 61);
  for (let click = 0; click < 6; click++) await page.click("#forward");
  assert.equal(await caption(page), "✕ Refused row 2, column 1: same diagonal as the queen at 1,2");
  assert.deepEqual(await places(page, "#marks > g"), [0, 6]);
  assert.deepEqual(await places(page, ".aim.reject"), [9]);
  assert.deepEqual(await places(page, "rect.conflict"), [6]);
  assert.deepEqual(await nodes(page, ".node.path"), [0, 1, 4]);

  await press(page, "ArrowRight", "ArrowRight", "ArrowRight");
  assert.equal(await caption(page), "↶ Undo row 1, column 2: a dead end, so it is taken back");
  assert.deepEqual(await places(page, "#marks > g"), [0]);
  await page.click("#back");
  assert.deepEqual(await places(page, "#marks > g"), [0, 6]);
});

pageTest(
  "scrubbing in any order agrees with the JSON trace",
  { problem: ["queens", "6"] },
  async (page) => {
    const lines = backtrail(["trace", "queens", "6", "--json"]).trim().split("\n");
    const events = lines.slice(0, -1).map((line) => JSON.parse(line));
    const standing = [];
    const boards = events.map(({ event, move }) => {
      const [row, column] = move?.match(/\d+/g).map(Number) ?? [];
      if (event === "accept") standing.push(6 * row + column);
      if (event === "undo") standing.pop();
      return [...standing];
    });
    assert.equal(Number(await page.getAttribute("#scrubber", "max")), events.length);
    for (let jump = 1; jump <= 30; jump++) {
      const at = (jump * 397) % events.length;
      await scrub(page, at + 1);
      assert.deepEqual(await places(page, "#marks > g"), boards[at]);
      const { move, reason, depth } = events[at];
      assert.ok(
        (await caption(page)).includes(reason ? `${move}: ${reason}` : (move ?? "Solution")),
      );
      assert.equal(await page.textContent("#chart [aria-current] th"), String(depth));
    }
  },
);

pageTest("the keys reach solutions, parents and both ends", QUEENS, async (page) => {
  await page.click("#next-solution");
  assert.match(await caption(page), /^★ Solution 1 /);
  assert.deepEqual(await places(page, "#marks > g"), [1, 7, 8, 14]);
  await press(page, "n", "n");
  assert.deepEqual(await places(page, "#marks > g"), [2, 4, 11, 13]);
  await press(page, "p", "u");
  assert.equal(await caption(page), "✓ Accepted row 2, column 0");
  await press(page, "o");
  assert.equal(await caption(page), "↶ Undo row 2, column 0: taken back after 1 solution");
  await press(page, "End", "ArrowRight");
  assert.equal(await page.textContent("#position"), "Step 78 of 78");
  assert.match(await caption(page), /The search is complete/);
  await press(page, "Home", "ArrowLeft", "PageDown");
  assert.equal(await step(page), 4);
  await press(page, "?");
  assert.ok(await page.isVisible("#guide"));
});

pageTest("playing keeps to the speed, pauses, and stops at the end", QUEENS, async (page) => {
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(60_000);
  await press(page, " ");
  await page.clock.runFor(2200);
  assert.deepEqual([await step(page), await page.textContent("#play")], [5, "Pause"]);
  await press(page, " ");
  await page.clock.runFor(2000);
  assert.equal(await step(page), 5);
  await press(page, "]", "]", "]", " ");
  await page.clock.runFor(1000);
  assert.deepEqual([await step(page), await page.textContent("#play")], [78, "Play"]);
});

pageTest("a click goes to a node, and a double click folds it", QUEENS, async (page) => {
  await node(page, 6).click();
  assert.equal(await step(page), 6);
  await node(page, 9).hover();
  assert.match(
    await page.getAttribute("#tree-canvas", "title"),
    /row 1, column 3: 8 attempts and 0 solutions/,
  );
  await node(page, 1).dblclick();
  assert.deepEqual([await nodes(page, ".folded"), await count(page, "#tree .node")], [[1], 45]);
  await press(page, "ArrowRight");
  assert.equal(await count(page, "#tree .node"), 61, "the current path is open");
  await press(page, "u", "f");
  assert.deepEqual(await nodes(page, ".folded"), []);
});

pageTest("the tree pans, zooms and fits again", QUEENS, async (page) => {
  const start = await node(page, 0).boundingBox();
  const [x, y] = [start.x + start.width / 2, start.y + start.height / 2];
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x - 100, y + 50, { steps: 4 });
  await page.mouse.up();
  const moved = await node(page, 0).boundingBox();
  assert.deepEqual([moved.x - start.x, moved.y - start.y].map(Math.round), [-100, 50]);
  await page.mouse.wheel(0, -150);
  await page.waitForFunction(
    (width) =>
      document.querySelector('[data-node="0"]').getBoundingClientRect().width > 1.3 * width,
    start.width,
  );
  await press(page, "0");
  assert.deepEqual(await node(page, 0).boundingBox(), start);
});

pageTest(
  "failed subtrees start folded in a large tree",
  { problem: ["queens", "6"] },
  async (page) => {
    assert.equal(await page.inputValue("#folding"), "failed");
    await page.click("#tree-fit");
    assert.ok((await nodes(page, ".folded")).includes(1));
    assert.deepEqual(
      [await count(page, "#tree .folded.fruitful"), await count(page, "#tree .solution")],
      [0, 4],
    );

    await page.selectOption("#folding", "none");
    const [, svg] = await save(page, "#tree-save");
    const spots = [...svg.matchAll(/data-node="\d+" transform="translate\((\S+) (\S+)\)/g)];
    assert.equal(spots.length, 895);
    const inOrder = spots.map(([, x, y]) => y * 1e6 + Number(x)).sort((a, b) => a - b);
    assert.ok(
      inOrder.every((spot, at) => at === 0 || spot - inOrder[at - 1] > 16),
      "no nodes overlap",
    );
  },
);

pageTest("the chart has the table, and the board is saved as it stands", QUEENS, async (page) => {
  await page.click("#tab-chart");
  const rows = await page.locator("#chart tr").allInnerTexts();
  const figures = rows.map((row) => row.match(/\d+/g).join(" "));
  assert.deepEqual(figures, ["0 4 0 0", "1 16 10 0", "2 24 20 0", "3 16 14 0", "4 0 0 2"]);
  await scrub(page, 6);
  const [name, svg] = await save(page, "#board-save");
  assert.equal(name, "queens-4-step-6.svg");
  assert.equal(svg.match(/class="piece"/g).length, 2);
  assert.ok(svg.includes('class="cross"') && !svg.includes("var("));
});

pageTest(
  "the theme follows the system until it is switched",
  { ...QUEENS, colorScheme: "dark" },
  async (page) => {
    const red = () =>
      page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]));
    // Firefox cannot be told which theme the system has.
    if (IS_FIREFOX) await page.click("#theme");
    assert.ok((await red()) < 50);
    await page.click("#theme");
    assert.ok((await red()) > 200);
  },
);

const NAMES = ["</script><script>document.body.remove()</script>", `"><img src=x>'&amp;`, "<!--"];
pageTest("names stay text", { problem: ["permutations", ...NAMES] }, async (page) => {
  await press(page, "n", "u");
  const board = await page.textContent("#marks");
  for (const name of NAMES.slice(1)) assert.ok(board.includes(name), name);
  await press(page, "n");
  for (const name of NAMES) assert.ok((await page.textContent("#marks")).includes(name), name);
  await node(page, 1).click();
  assert.ok((await caption(page)).includes(NAMES[1]));
  await node(page, 1).hover();
  assert.deepEqual([await count(page, "img"), await count(page, "script")], [0, 2]);
  await save(page, "#board-save");
  await save(page, "#tree-save");
});

pageTest("a search with no moves opens", { problem: ["queens", "0"] }, async (page) => {
  await press(page, "n", "f", "u", "o", "0");
  assert.match(await caption(page), /Solution 1 .* The search is complete/);
});

pageTest(
  "200,000 events stay small, and say that they were cut",
  { problem: ["queens", "10"] },
  async (page, file) => {
    assert.ok(statSync(file).size < 10e6);
    assert.match(await page.innerText("#cut"), /cut after 200000 attempts/);
    await press(page, "End");
    assert.ok((await step(page)) > 200_000);
    assert.match(await caption(page), /The trace is cut here/);
    await page.selectOption("#folding", "none");
    await page.click("#tree-fit");
    assert.ok(
      (await page.innerHTML("#tree")).length < 200_000,
      "only what can be told apart is drawn",
    );
  },
);

pageTest(
  "a route is drawn as far as it goes",
  { problem: ["maze", "examples/fork.txt"] },
  async (page) => {
    const lines = async () => (await page.getAttribute("#route", "d")).split("M").length - 1;
    await press(page, "n");
    assert.deepEqual([await places(page, "#marks > g"), await lines()], [[0, 3, 6, 9, 10, 11], 5]);
    await scrub(page, 2);
    assert.deepEqual([await places(page, "#marks > g"), await lines()], [[0, 11], 0]);
    assert.match(await page.textContent("#marks"), /^(SG|GS)$/);
  },
);

const ROADS = {
  problem: ["graph", "-", "--from", "<b>", "--to", "&lt"],
  input: "<b> </svg>\n</svg> &lt\n",
};
pageTest("a graph shows the names of its vertices as text", ROADS, async (page) => {
  assert.deepEqual(await page.locator("#stage > text").allTextContents(), ["<b>", "</svg>", "&lt"]);
  await press(page, "n");
  assert.deepEqual(
    [await places(page, "#marks > g"), await count(page, "#tree b")],
    [[0, 1, 2], 0],
  );
  await save(page, "#tree-save");
});

pageTest(
  "a table crosses the entry that is at fault",
  { problem: ["cover", "examples/langford.dlx"] },
  async (page) => {
    await scrub(page, 5);
    assert.match(await caption(page), /a is already covered/);
    assert.deepEqual(
      [await places(page, ".aim"), await places(page, "rect.conflict")],
      [
        [18, 23],
        [3, 21, 84],
      ],
    );
    assert.equal(await count(page, "#board .cross"), 1);
  },
);

const EIGHT = { problem: ["queens", "8"] };

pageTest("a change of folding frames the tree anew", EIGHT, async (page) => {
  await press(page, "n");
  await page.selectOption("#folding", "failed");
  await page.click("#tree-fit");
  const { x, y } = await page.locator("#tree").boundingBox();
  await page.mouse.move(x + 20, y + 20);
  await page.mouse.down();
  await page.mouse.move(x + 40, y + 30, { steps: 3 });
  await page.mouse.up();
  await page.selectOption("#folding", "all");
  const [first, last] = await Promise.all(
    [page.locator("#tree .folded").first(), page.locator("#tree .folded").last()].map((it) =>
      it.boundingBox(),
    ),
  );
  assert.ok(Math.abs(last.x - first.x) > 60 && first.width > 15);
});

pageTest("a double click folds an open node of the current path", EIGHT, async (page) => {
  await page.selectOption("#folding", "all");
  await press(page, "n");
  const [, , open] = await nodes(page, ".node.path");
  await node(page, open).dblclick();
  assert.ok((await nodes(page, ".folded")).includes(open));
});

pageTest("a saved tree has every node", EIGHT, async (page) => {
  await page.selectOption("#folding", "none");
  const [, svg] = await save(page, "#tree-save");
  assert.equal(svg.match(/data-node=/g).length, 15_721);
});

pageTest("the address keeps the step", QUEENS, async (page) => {
  await press(page, "n");
  const [shown, at] = [await caption(page), await step(page)];
  assert.equal(await page.evaluate(() => location.hash), `#step=${at}`);
  await page.reload();
  await page.waitForSelector("#verdict.solution");
  assert.equal(await caption(page), shown);
  await page.evaluate(() => location.replace("#step=2"));
  await page.waitForSelector("#verdict.reject");
  assert.equal(await step(page), 2);
});

pageTest("a tour's dead end has no line to it", { problem: ["knight", "5x5"] }, async (page) => {
  const events = backtrail(["trace", "knight", "5x5", "--json"]).split("\n").slice(0, 400);
  const steps = [...events.keys()].filter((at) => events[at].includes("dead end"));
  assert.ok(steps.length > 5);
  for (const at of steps) {
    await scrub(page, at + 1);
    assert.equal(await page.getAttribute("#board path.conflict", "d"), "");
  }
});

const STATIONS = {
  problem: ["graph", "-", "--from", "Station_A", "--to", "Station_C"],
  input: "Station_A Station_B\nStation_B Station_C\nStation_A Station_C\n",
};
pageTest("a graph's names, its start and its goal can be told apart", STATIONS, async (page) => {
  assert.deepEqual((await page.locator("#marks text").allTextContents()).sort(), ["goal", "start"]);
  const names = await page.locator("#tree .accepted text").allTextContents();
  assert.deepEqual([...new Set(names)].sort(), ["Station_A", "Station_B"]);
});

pageTest("every control has a name of its own", QUEENS, async (page) => {
  const controls = (await page.locator(".app").ariaSnapshot()).match(
    /- (button|combobox|slider|img)\b.*/g,
  );
  assert.ok(
    controls.length > 18 && controls.every((control) => /"\p{L}/u.test(control)),
    controls.join(),
  );
  assert.equal(new Set(controls).size, controls.length);
});
