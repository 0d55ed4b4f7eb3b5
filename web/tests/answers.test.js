// The playground's answers against the command's and Python's, by the very lines that the page shows.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { inflateSync } from "node:zlib";
import { GALLERY, OTHERS } from "../site/gallery.js";
import { ask, inPython, inShell, link, settled, textOf, viewer, visit } from "./site.js";

const site = await visit();
after(() => site.close());

/** A trace's data. Two builds may pack it differently. */
function recording(page) {
  const [, packed] = page.match(/id="recording"[^>]*>([^<]*)/u);
  return JSON.parse(inflateSync(Buffer.from(packed, "base64")));
}

/** Checks the answer that the page shows, and returns its text. */
async function agreed(page) {
  const command = await textOf(page, "#command");
  const [own, { stdout, stderr, status, files }] = [
    await textOf(page, "#output"),
    inShell(command),
  ];
  assert.ok(status < 2, `${command}\n${stderr}`);
  assert.equal(own, stdout.trimEnd(), command);
  const [picture, trace] = await page.evaluate(() => [
    document.querySelector("#answer img")?.src,
    document.querySelector("#answer iframe")?.srcdoc,
  ]);
  assert.equal(picture && decodeURIComponent(picture.split(",")[1]), files["answer.svg"], command);
  if (files["search.html"]) {
    const [ours, theirs] = [trace, files["search.html"]].map(recording);
    assert.deepEqual(
      [ours.total, ours.texts, ours.events],
      [theirs.total, theirs.texts, theirs.events],
    );
  }
  return own;
}

for (const { title, family, values } of [...GALLERY, ...OTHERS]) {
  test(`every verb agrees with the command, and runs in Python: ${title}`, async () => {
    const page = await site.open(link("count", family, values));
    await settled(page);
    const [count, programs] = [await agreed(page), [await textOf(page, "#python")]];
    assert.ok(BigInt(count) > 0);
    for (const verb of ["solve", "list", "unique", "sample", "marginals", "why", "trace"]) {
      await ask(page, verb);
      await agreed(page);
      programs.push(await textOf(page, "#python"));
    }
    await viewer(page);
    assert.equal(inPython(programs)[0], count);
    assert.deepEqual(page.faults, []);
    await page.close();
  });
}

const open = (side) => `${".".repeat(side)}\n`.repeat(side);
const ROADS = "a b 2\nb c 2\na c 5\nc d 1\nb d 3\n";

test("each field means the same in all three, also past 32 and 64 bits", async () => {
  const questions = [
    ["queens", { size: "13" }],
    ["queens", { size: "8", distinct: "yes" }],
    ["queens", { size: "8", given: "0, 3 1,5" }],
    ["maze", { maze: open(11) }],
    ["maze", { maze: open(4), moves: "knight", best: "yes" }],
    ["maze", { maze: open(4), moves: "8" }],
    ["graph", { graph: ROADS, from: "a", to: "d", best: "yes" }],
    ["graph", { graph: ROADS, directed: "yes", "visit-all": "yes" }],
    ["graph", { graph: "-1 2\n2 3\n-1 3\n", from: "-1", to: "3" }],
    ["graph", { graph: `it's "b\\c"\nEND it's\n`, from: "it's" }],
    ["knight", { size: "6x6", closed: "yes", distinct: "yes" }],
    ["rooks", { board: `${"#".repeat(30)}\n`.repeat(30), k: "25" }],
    ["permutations", { items: "30" }],
    ["permutations", { items: "--help b a n a n a", k: "3" }],
    [
      "equation",
      { equations: "AB + C = DE\n-A < -C", digits: "0..7", base: "8", "leading-zeros": "yes" },
    ],
    ["equation", { equations: "ABCDE * FGHIJ > 8000000000" }],
    ["fill", { grid: open(7), values: "-1..2", rule: "a != b", repeat: "yes" }],
    ["sudoku", { puzzle: open(6) }],
    [
      "pack",
      { board: "######\n".repeat(6), pieces: "LL.II\nL....\n", repeat: "yes", "no-flip": "yes" },
    ],
    ["colouring", { graph: ROADS, colours: "100000" }],
    ["colouring", { graph: ROADS, best: "yes" }],
    ["subgraphs", { kind: "trees", graph: ROADS, "visit-all": "yes", best: "yes" }],
    ["cnf", { formula: "p cnf 200 2\n1 2 3 0\n-1 200 0\n" }],
  ];
  const [page, counts, programs] = [await site.open(), [], []];
  for (const [family, values] of questions) {
    await page.goto("about:blank");
    await page.goto(site.address + link("count", family, values));
    await settled(page);
    counts.push(await agreed(page));
    programs.push(await textOf(page, "#python"));
  }
  assert.deepEqual(inPython(programs), counts);
  assert.deepEqual(counts.slice(0, 2), ["73712", "12"]);
  assert.deepEqual(page.faults, []);
});

test("a range of sizes or a list of puzzles is solved without a picture", async () => {
  for (const [family, values, lines] of [
    ["queens", { size: "4..5" }, 16],
    ["sudoku", { puzzle: `${".".repeat(81)}\n`.repeat(3) }, 3],
  ]) {
    const page = await site.open(link("solve", family, values));
    assert.equal(await settled(page), "One solution.");
    assert.equal((await agreed(page)).split("\n").length, lines);
  }
});

test("why names the givens that clash", async () => {
  const page = await site.open(link("solve", "queens", { size: "8", given: "0,0 1,2 5,3" }));
  await settled(page);
  assert.equal(await textOf(page, "#remarks"), "no solution");
  await page.click("text=Ask why");
  await settled(page);
  assert.equal(await agreed(page), "0,0\n1,2");
});

test("the search with and without pruning stands side by side, with both sizes", async () => {
  // A row of n squares is tried under each accepted placing: 4 + 16 + 64 + 256 without pruning.
  for (const [size, sizes] of [
    [4, ["60", "340"]],
    [7, ["3,584", "960,799"]],
  ]) {
    const page = await site.open(link("compare", "queens", { size }));
    await settled(page);
    const headings = await page.locator(".sides h3").allTextContents();
    assert.deepEqual(headings, [
      `With pruning: ${sizes[0]} attempts`,
      `Without pruning: ${sizes[1]} attempts`,
    ]);
    for (const frame of [await viewer(page, 0), await viewer(page, 1)]) {
      assert.equal(await frame.locator("#folding").inputValue(), "none");
    }
    const [left, right] = await Promise.all(
      [0, 1].map((side) => page.locator("iframe").nth(side).boundingBox()),
    );
    assert.ok(left.y === right.y && left.x + left.width <= right.x);
    assert.match(await textOf(page, "#saving"), size === 4 ? / 5\.7 times/u : / 268\.1 times/u);
    assert.deepEqual(page.faults, []);
    await page.close();
  }
});
