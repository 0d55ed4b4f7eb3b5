// A board to draw or type on, with the pointer or the keys.

import { LONGEST_SIDE, rowsOf } from "./grids.js";
import { button, make } from "./make.js";

/** @import { Brush, Grid, Rows } from "./grids.js" */

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

export class Painter {
  element = make("div", { className: "painter" });
  #cells = make("div", {
    className: "cells",
    role: "group",
    ariaLabel: "The board. Arrows move, and Space draws.",
  });
  #tools = make("div", { className: "row" });
  /** @type {Rows} */
  #rows = [];
  /** What a drag of the mouse is drawing. */
  #stroke = "";
  #grid;
  #brush;
  #onChange;

  /** @param {Grid} grid @param {(text: string) => void} onChange */
  constructor(grid, onChange) {
    this.#grid = grid;
    this.#brush = grid.brushes[0];
    this.#onChange = onChange;
    this.element.append(this.#cells, make("small", {}, grid.hint), this.#tools);
  }

  /** Shows the board that the fields hold, or hides if they hold none. @param {Record<string, string>} values */
  show(values) {
    const rows = this.#grid.read(values);
    this.element.hidden = !rows;
    if (rows) this.#build(rows);
  }

  /** @param {Rows} rows */
  #build(rows) {
    this.#rows = rows;
    const [height, width] = [rows.length, rows[0].length];
    this.#cells.style.setProperty("--columns", String(width));
    this.#cells.replaceChildren(
      ...rows.flatMap((cells, row) => cells.map((_, column) => this.#cell(row, column))),
    );
    this.#refresh();

    const { brushes, resizes, blank } = this.#grid;
    const choose = (/** @type {Brush} */ brush) =>
      this.#tool(
        brush.label,
        () => {
          this.#brush = brush;
          return rows;
        },
        { ariaPressed: String(brush === this.#brush) },
      );
    const resized = (/** @type {number} */ high, /** @type {number} */ wide) => () =>
      rowsOf(high, wide, (row, column) => rows[row]?.[column] ?? blank);
    const cleared =
      (/** @type {number} */ high, wide = high) =>
      () =>
        rowsOf(high, wide, () => blank);
    const tools = brushes.length > 1 ? brushes.map(choose) : [];
    if (resizes === "sudoku")
      tools.push(...[4, 6, 9].map((side) => this.#tool(`Empty ${side}x${side}`, cleared(side))));
    else tools.push(this.#tool("Clear", cleared(height, width)));
    if (resizes === "free") {
      tools.push(
        this.#tool("− row", resized(Math.max(2, height - 1), width)),
        this.#tool("+ row", resized(Math.min(LONGEST_SIDE, height + 1), width)),
        this.#tool("− column", resized(height, Math.max(2, width - 1))),
        this.#tool("+ column", resized(height, Math.min(LONGEST_SIDE, width + 1))),
      );
    }
    this.#tools.replaceChildren(...tools);
  }

  /** @param {string} label @param {() => Rows | undefined} act @param {Partial<HTMLButtonElement>} [more] */
  #tool(label, act, more) {
    const tool = button(
      label,
      () => {
        const [place, before] = [[...this.#tools.children].indexOf(tool), this.#rows];
        this.#build(act() ?? before);
        /** @type {HTMLElement} */ (this.#tools.children[place]).focus();
        if (this.#rows !== before) this.#onChange(this.#grid.write(this.#rows));
      },
      more,
    );
    return tool;
  }

  /** @param {number} row @param {number} column */
  #cell(row, column) {
    const cell = this.#brush.symbol ? this.#drawn(row, column) : this.#typed(row, column);
    const [height, width] = [this.#rows.length, this.#rows[0].length];
    cell.tabIndex = row + column === 0 ? 0 : -1;
    cell.toggleAttribute("data-odd", (row + column) % 2 === 1);
    if (this.#grid.resizes === "sudoku") {
      const boxRows = Math.floor(Math.sqrt(height));
      cell.toggleAttribute("data-top", row > 0 && row % boxRows === 0);
      cell.toggleAttribute("data-left", column > 0 && column % (width / boxRows) === 0);
    }
    cell.onkeydown = (event) => {
      if (!ARROWS[event.key]) return;
      event.preventDefault();
      const [down, right] = ARROWS[event.key];
      if (this.#rows[row + down]?.[column + right] === undefined) return;
      /** @type {HTMLElement} */ (
        this.#cells.children[(row + down) * width + column + right]
      ).focus();
    };
    return cell;
  }

  /** A tap or a key turns a cell over, and a mouse draws as it drags. @param {number} row @param {number} column */
  #drawn(row, column) {
    const { symbol, isSingle } = this.#brush;
    const turned = () => (this.#rows[row][column] === symbol ? this.#grid.blank : symbol);
    const cell = button("", () => {
      if (!this.#stroke) this.#set(row, column, turned());
      this.#stroke = "";
    });
    cell.onpointerdown = ({ pointerType, button }) => {
      this.#stroke = pointerType === "mouse" && button === 0 ? turned() : "";
      if (this.#stroke) this.#set(row, column, this.#stroke);
    };
    cell.onpointerenter = ({ buttons }) => {
      if (buttons !== 1) this.#stroke = "";
      if (this.#stroke && !isSingle) this.#set(row, column, this.#stroke);
    };
    cell.addEventListener("keydown", () => {
      this.#stroke = "";
    });
    return cell;
  }

  /** @param {number} row @param {number} column */
  #typed(row, column) {
    const cell = make("input", { inputMode: "numeric" });
    const number = this.#grid.resizes === "sudoku" ? /[1-9]$/u : /^-?\d+$/u;
    cell.onfocus = () => cell.select();
    // A sign waits for its digits.
    cell.oninput = () =>
      cell.value === "-" ||
      this.#set(row, column, cell.value.match(number)?.[0] ?? this.#grid.blank);
    cell.onblur = () => this.#refresh();
    return cell;
  }

  /** @param {number} row @param {number} column @param {string} symbol */
  #set(row, column, symbol) {
    if (this.#brush.isSingle) {
      for (const cells of this.#rows.filter((cells) => cells.includes(symbol))) {
        cells[cells.indexOf(symbol)] = this.#grid.blank;
      }
    }
    this.#rows[row][column] = symbol;
    this.#refresh();
    this.#onChange(this.#grid.write(this.#rows));
  }

  #refresh() {
    const width = this.#rows[0].length;
    for (const [place, symbol] of this.#rows.flat().entries()) {
      const cell = this.#cells.children[place];
      const [look, name, text = ""] = this.#grid.symbols[symbol] ?? ["given", symbol, symbol];
      cell.className = look;
      cell.ariaLabel = `row ${Math.floor(place / width)}, column ${place % width}: ${name}`;
      if (cell instanceof HTMLInputElement) cell.value = text;
      else cell.textContent = text;
    }
  }
}
