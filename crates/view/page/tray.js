// The pieces or items that are still to be had, in a row under the board.

import { element, escaped, grouped } from "./dom.js";

/**
 * @typedef {object} Item
 * @property {string} name
 * @property {[row: number, column: number][]} squares
 * @property {string | null} fill The attribute that colours them.
 */

/** The side of a piece's square, in ems, unless that makes it higher than `HIGHEST` squares. */
const [SQUARE, HIGHEST] = [0.45, 3];

export class Tray {
  #list = element("tray", HTMLUListElement);

  /** @param {Item[]} items */
  constructor(items) {
    const entry = (/** @type {Item} */ item) =>
      `<li>${shape(item)}<b>${escaped(item.name)}</b><small></small></li>`;
    this.#list.innerHTML = items.map(entry).join("");
  }

  /** @param {number} item @param {number} left */
  show(item, left) {
    const entry = this.#list.children[item];
    entry?.classList.toggle("used", left === 0);
    entry?.setAttribute("title", `${grouped(left)} left`);
    entry?.lastElementChild?.replaceChildren(left > 1 ? `×${grouped(left)}` : "");
  }
}

/** @param {Item} item */
function shape({ squares, fill }) {
  if (squares.length === 0) return "";
  const [rows, columns] = [0, 1].map((axis) =>
    squares.reduce((most, square) => Math.max(most, square[axis] + 1), 0),
  );
  const steps = squares.map(([row, column]) => `M${column} ${row}h1v1h-1z`).join("");
  const side = SQUARE * Math.min(1, HIGHEST / rows);
  return `<svg viewBox="0 0 ${columns} ${rows}" width="${side * columns}em" height="${side * rows}em" aria-hidden="true">
<path d="${steps}" ${fill ? `class="filled" ${fill}` : ""}/></svg>`;
}
