// The table per depth, with a bar in each row.

import { element, grouped } from "./dom.js";

/** @import { Tally } from "./recording.js" */

/** A deeper search has several depths to a row. */
const MOST_ROWS = 40;

export class Chart {
  #body = element("chart", HTMLTableSectionElement);
  #depthsPerRow;

  /** @param {Tally[]} depths */
  constructor(depths) {
    this.#depthsPerRow = Math.ceil(depths.length / MOST_ROWS);
    const rows = [];
    for (let first = 0; first < depths.length; first += this.#depthsPerRow) {
      const part = depths.slice(first, first + this.#depthsPerRow);
      const sum = (/** @type {keyof Tally} */ name) =>
        part.reduce((total, row) => total + row[name], 0);
      const label = part.length > 1 ? `${first}–${first + part.length - 1}` : first;
      rows.push({
        label,
        tried: sum("tried"),
        refused: sum("refused"),
        solutions: sum("solutions"),
      });
    }
    const most = Math.max(1, ...rows.map((row) => row.tried));
    /** @param {string} kind @param {number} count */
    const bar = (kind, count) => `<i class="${kind}" style="width: ${(100 * count) / most}%"></i>`;
    const markup = rows.map(({ label, tried, refused, solutions }) => {
      const bars = `<td class="bars"><div>${bar("accepted", tried - refused)}${bar("refused", refused)}</div></td>`;
      const figures = [tried, refused, solutions].map((count) => `<td>${grouped(count)}</td>`);
      return `<tr><th scope="row">${label}</th>${bars}${figures.join("")}</tr>`;
    });
    this.#body.innerHTML = markup.join("");
  }

  /** @param {number} depth */
  show(depth) {
    const row = this.#body.rows[Math.floor(depth / this.#depthsPerRow)];
    const marked = this.#body.querySelector("[aria-current]");
    if (marked === row) return;
    marked?.removeAttribute("aria-current");
    row?.setAttribute("aria-current", "step");
  }
}
