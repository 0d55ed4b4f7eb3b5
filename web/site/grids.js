// The boards that can be drawn on, as rows of symbols. The fields hold the problem, so each board
// reads itself from their text and writes itself back. Text of any other form is left to the solver.

/**
 * @typedef {string[][]} Rows
 * @typedef {Record<string, string>} Values
 * @typedef {{label: string, symbol: string, isSingle?: boolean}} Brush One with no symbol is for typing.
 *
 * @typedef {object} Grid
 * @property {string} key The field that it writes.
 * @property {(values: Values) => Rows | undefined} read
 * @property {(rows: Rows) => string} write
 * @property {string} blank The symbol of a new cell.
 * @property {Brush[]} brushes
 * @property {string} hint
 * @property {Record<string, [look: string, name: string, text?: string]>} symbols
 * @property {"free" | "sudoku"} [resizes]
 */

export const LONGEST_SIDE = 30;

/** @type {(height: number, width: number, symbol: (row: number, column: number) => string) => Rows | undefined} */
export function rowsOf(height, width, symbol) {
  if (![height, width].every((side) => Number.isInteger(side) && side >= 1 && side <= LONGEST_SIDE))
    return undefined;
  return Array.from({ length: height }, (_, row) =>
    Array.from({ length: width }, (_, column) => symbol(row, column)),
  );
}

/** A rectangle of cells that each match `cell`, if the text is one. @param {RegExp} cell @param {RegExp | ""} between */
function split(text = "", cell, between) {
  const rows = text
    .slice(0, 20_000)
    .trim()
    .split("\n")
    .map((line) => line.trim().split(between));
  const isPlain = rows.every(
    (row) => row.length === rows[0].length && row.every((it) => cell.test(it)),
  );
  return isPlain
    ? rowsOf(rows.length, rows[0].length, (row, column) => rows[row][column])
    : undefined;
}

/** @param {string} between */
const joined = (between) => (/** @type {Rows} */ rows) =>
  rows.map((row) => `${row.join(between)}\n`).join("");

/** A board of a given size, with pieces on the squares that a field lists. */
const squares = (/** @type {string} */ key, /** @type {Brush} */ brush) =>
  /** @satisfies {Grid} */ ({
    key,
    read({ size = "", [key]: listed = "" }) {
      const [height, width = height] = size.split(/x/iu).map(Number);
      const taken = listed.replace(/\s*,\s*/gu, ",").split(/\s+/u);
      return rowsOf(height, width, (row, column) =>
        taken.includes(`${row},${column}`) ? brush.symbol : ".",
      );
    },
    write: (rows) =>
      rows
        .flatMap((cells, row) =>
          cells.flatMap((it, column) => (it === "." ? [] : `${row},${column}`)),
        )
        .join(" "),
    blank: ".",
    brushes: [brush],
    hint: `Press a square to put a ${brush.label.toLowerCase()} there, or to lift it.`,
    symbols: {
      ".": ["checkered", "empty"],
      [brush.symbol]: ["checkered given", brush.label, brush.symbol],
    },
  });

/** @type {Grid} */
const BOARD = {
  key: "board",
  read: ({ board }) => split(board, /[#.]/u, ""),
  write: joined(""),
  blank: "#",
  brushes: [{ label: "Hole", symbol: "." }],
  hint: "Press a square to cut it out, or to put it back.",
  symbols: { "#": ["", "square"], ".": ["wall", "hole"] },
  resizes: "free",
};

/** @type {Record<string, Grid>} */
export const GRIDS = {
  queens: squares("given", { label: "Queen", symbol: "♛" }),
  knight: squares("from", { label: "Knight", symbol: "♞", isSingle: true }),
  rooks: BOARD,
  pack: BOARD,
  maze: {
    key: "maze",
    hint: "Press or drag to draw, and again to erase.",
    read: ({ maze }) => split(maze, /[#.SG]/u, ""),
    write: joined(""),
    blank: ".",
    brushes: [
      { label: "Wall", symbol: "#" },
      { label: "Start", symbol: "S", isSingle: true },
      { label: "Goal", symbol: "G", isSingle: true },
    ],
    symbols: {
      ".": ["", "free"],
      "#": ["wall", "wall"],
      S: ["given", "start", "S"],
      G: ["given", "goal", "G"],
    },
    resizes: "free",
  },
  fill: {
    key: "grid",
    hint: "Type given numbers, or cut holes.",
    // Without spaces each digit is a cell, so a single column is left to the text.
    read: ({ grid = "" }) => split(grid, /^([#.]|-?\d+)$/u, grid.trim().includes(" ") ? / +/u : ""),
    write: joined(" "),
    blank: ".",
    brushes: [
      { label: "Numbers", symbol: "" },
      { label: "Hole", symbol: "#" },
    ],
    symbols: { ".": ["", "empty"], "#": ["wall", "hole"] },
    resizes: "free",
  },
  sudoku: {
    key: "puzzle",
    hint: "Type the clues.",
    read({ puzzle = "" }) {
      const rows = split(
        puzzle.replace(/^[-+]+\n|[ |]/gmu, "").replaceAll("0", "."),
        /[1-9.]/u,
        "",
      );
      return rows?.length === rows?.[0].length && [4, 6, 9].includes(rows?.length ?? 0)
        ? rows
        : undefined;
    },
    write: joined(""),
    blank: ".",
    brushes: [{ label: "Clues", symbol: "" }],
    symbols: { ".": ["", "empty"] },
    resizes: "sudoku",
  },
};
