// Pictures that agree with their words, and text that can be read on whatever lies behind it.

import assert from "node:assert/strict";
import { caption, count, pageTest, places, scrub } from "./page.js";

const texts = (page, selector) => page.locator(`#board ${selector}`).allTextContents();

/** The drawings' texts with a contrast below 4.5, against all that is painted under their middle. */
function illegible() {
  const colour = (text) => text.match(/[\d.]+/g).map(Number);
  const painted = (under, element) => {
    const style = getComputedStyle(element);
    const share = Number(style.fillOpacity) * Number(style.opacity);
    return under.map((part, at) => part + share * (colour(style.fill)[at] - part));
  };
  const luminance = (parts) => {
    const [red, green, blue] = parts.map((part) =>
      part <= 10 ? part / 3295 : ((part / 255 + 0.055) / 1.055) ** 2.4,
    );
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  };
  return ["#board", "#tree"].flatMap((name) => {
    const drawing = document.querySelector(name);
    const paper = colour(getComputedStyle(drawing.closest(".panel")).backgroundColor);
    const shapes = [...drawing.querySelectorAll("rect, circle, path, polygon")]
      .filter((shape) => getComputedStyle(shape).fill.startsWith("rgb"))
      .map((shape) => ({ shape, inverse: shape.getScreenCTM().inverse() }));
    return [...drawing.querySelectorAll("text")].flatMap((text) => {
      const { x, y, width, height } = text.getBoundingClientRect();
      const middle = new DOMPoint(x + width / 2, y + height / 2);
      const behind = shapes
        .filter(({ shape }) => shape.compareDocumentPosition(text) & 4)
        .filter(({ shape, inverse }) => shape.isPointInFill(middle.matrixTransform(inverse)))
        .reduce((under, { shape }) => painted(under, shape), paper);
      const [dark, light] = [behind, painted(behind, text)].map(luminance).sort((a, b) => a - b);
      const contrast = (light + 0.05) / (dark + 0.05);
      return width > 0 && contrast < 4.5 ? [`${contrast.toFixed(1)}: ${text.outerHTML}`] : [];
    });
  });
}

const TOURS = ["subgraphs", "cycles", "examples/cities.txt", "--visit-all"];
const ROTA = ["cover", "examples/rota.dlx"];
const COLOURFUL = [
  ["colouring", "examples/borders.txt", "--colours", "3"],
  ["colouring", "examples/borders.txt", "--colours", "2"],
  ["colouring", "--grid", "2x2", "--colours", "3"],
  ["pack", "3x20", "pentominoes"],
  ["equation", "SEND + MORE = MONEY"],
  ["sudoku", "examples/sudoku.txt"],
  ["graph", "examples/cities.txt", "--from", "Ash", "--to", "Dale"],
  ["queens", "4"],
  TOURS,
  ROTA,
];

for (const colorScheme of ["light", "dark"]) {
  for (const problem of COLOURFUL) {
    const name = `all text can be read in the ${colorScheme} theme: ${problem.join(" ")}`;
    pageTest(name, { problem, colorScheme }, async (page) => {
      const last = Math.min(12, Number(await page.getAttribute("#scrubber", "max")));
      for (let step = 0; step <= last; step++) {
        await scrub(page, step);
        assert.deepEqual(await page.evaluate(illegible), [], `at step ${step}`);
      }
    });
  }
}

// The five cities are the first places, and the edges follow in the order of the file.
const [ELM, ASH_CEDAR, ASH_DALE, ASH_ELM, BIRCH_DALE, BIRCH_ELM, CEDAR_DALE, CEDAR_ELM] = [
  4, 6, 7, 8, 10, 11, 12, 13,
];

pageTest(
  "edges look left out, and the one being tried is lit",
  { problem: TOURS },
  async (page) => {
    await scrub(page, 30);
    assert.match(await caption(page), /leave Cedar-Elm: Cedar could not have 2 edges/);
    const leftOut = await places(page, "[data-place]:has(.left-out)");
    assert.deepEqual(leftOut, [ASH_CEDAR, BIRCH_DALE, BIRCH_ELM, CEDAR_DALE]);
    assert.deepEqual(await places(page, "path.aim"), [CEDAR_ELM]);
    assert.equal(await count(page, "#marks .route"), 2);
    await scrub(page, 0);
    assert.equal(await count(page, "#board .left-out"), 0);
  },
);

pageTest("a refusal shows the edges that it would rule out", { problem: TOURS }, async (page) => {
  await scrub(page, 6);
  assert.match(await caption(page), /that rules out Ash-Elm, so Elm could not have 2 edges/);
  assert.deepEqual(await places(page, ".aim"), [ASH_DALE]);
  assert.deepEqual(await places(page, ".conflict[data-place]"), [ELM, ASH_ELM]);
});

pageTest(
  "a search by weight shows the weights, the total and the bound",
  { problem: [...TOURS, "--best"] },
  async (page) => {
    await scrub(page, 2);
    assert.match(await caption(page), /15 so far and at least 33 in the end, but the best is 32/);
    assert.equal((await texts(page, ".tag + text")).join(" "), "12 10 19 8 3 7 2 6 20 4");
  },
);

pageTest("a cover shows its options, and what each item needs", { problem: ROTA }, async (page) => {
  assert.deepEqual(await texts(page, ".given + text"), ["1", "1", "1", "2", "1–2", "same"]);
  const rows = await texts(page, ".ending");
  assert.deepEqual([rows.length, rows[2], rows[7]], [8, "Ann Sat car:Sat", "Cy Sun"]);
  await scrub(page, 1);
  assert.deepEqual(await texts(page, ".struck"), ["1", "1", "Sun", "1", "1", "Sun"]);
});

pageTest(
  "a cover's names and colours stay text",
  { problem: ["cover", "-"], input: "<b>a | <i>\n<b>a <i>:<u>&amp;\n" },
  async (page) => {
    assert.ok((await texts(page, "text")).includes("<b>a <i>:<u>&amp;"));
    assert.equal(await count(page, "#board :is(b, i, u)"), 0);
  },
);

pageTest(
  "a valid board that is not distinct is an image of an earlier solution",
  { problem: ["queens", "8", "--distinct"] },
  async (page) => {
    await scrub(page, 1507);
    assert.match(await caption(page), /an image of an earlier solution: solution \d+, mirrored/);
  },
);
