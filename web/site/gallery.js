// Problems to start from. The first is the one that the page opens on.

/** @import { Problem } from "./question.js" */

/** @param {string[]} rows */
const text = (...rows) => `${rows.join("\n")}\n`;

/** @type {(title: string, about: string, family: string, values: Problem["values"]) => Example} */
const example = (title, about, family, values) => ({ title, about, family, values });

/** @typedef {Problem & {title: string, about: string}} Example */

/** Shown as buttons. */
export const GALLERY = [
  example("Four queens", "No two queens may share a row, a column or a diagonal.", "queens", {
    size: "4",
  }),
  example(
    "Eight queens",
    "The same on a chessboard. Count them, then see where they stand.",
    "queens",
    {
      size: "8",
    },
  ),
  example(
    "The frog and the river",
    "A frog hops from stone to stone, and on none twice. How many ways lead across?",
    "graph",
    {
      graph: text(
        ...[
          "Bank A",
          "Bank B",
          "A B",
          "A C",
          "B D",
          "C D",
          "C E",
          "D F",
          "D G",
          "E Shore",
          "F Shore",
        ],
      ),
      from: "Bank",
      to: "Shore",
    },
  ),
  example("A maze", "Find the ways from S to G that enter no cell twice.", "maze", {
    maze: text("S..#...", ".#.#.#.", ".#...#.", ".###.#.", "...#...", "##.#.##", "......G"),
  }),
  example("A knight's tour", "The knight visits each square of a 5x5 board once.", "knight", {
    size: "5x5",
    from: "0,0",
  }),
  example("Rooks", "On a board with holes, no two rooks may share a row or a column.", "rooks", {
    board: text("##.#", "####", ".###", "##.."),
    k: "4",
  }),
  example("Permutations", "Every order of some items.", "permutations", { items: "a b c" }),
  example("A letter equation", "Each letter is a different digit.", "equation", {
    equations: "SEND + MORE = MONEY",
  }),
  example(
    "A grid fill",
    "Place 1 to 8, so that no numbers in sequence touch, even at a corner.",
    "fill",
    {
      grid: text("# . . #", ". . . .", "# . . #"),
      rule: "abs(a - b) != 1",
      neighbours: "8",
    },
  ),
  example(
    "A sudoku",
    "Each row, column and box holds each digit once. This one takes some guesses.",
    "sudoku",
    {
      puzzle: text(
        ...["4..5....7", "9.5....86", "....4....", "..7..3..5", "...7.9..."],
        ...["6..1..7..", "....9....", "54....9.2", "7....6..3"],
      ),
    },
  ),
  example("Pentominoes", "The twelve shapes of five squares fill a board.", "pack", {
    board: text(...Array(3).fill("########"), "###..###", "###..###", ...Array(3).fill("########")),
    pieces: "pentominoes",
  }),
];

/** For the families that the gallery leaves out. */
export const OTHERS = [
  example("A map", "Neighbours get different colours.", "colouring", {
    graph: text(
      ...["WA NT", "WA SA", "NT SA", "NT QLD", "SA QLD", "SA NSW", "SA VIC", "QLD NSW", "NSW VIC"],
    ),
    colours: "3",
  }),
  example("A round trip", "Visit each town once, and come home.", "subgraphs", {
    graph: text(
      "Ash Birch 12",
      "Ash Cedar 10",
      "Ash Dale 19",
      "Birch Cedar 3",
      "Birch Dale 7",
      "Cedar Dale 6",
    ),
    "visit-all": "yes",
  }),
  example("A cover", "Choose options that hold each item exactly once.", "cover", {
    cover: text("a b c d", "a b", "c d", "a c", "b d", "b c", "a", "d"),
  }),
  example("A majority", "At least two of three variables are true.", "cnf", {
    formula: text("p cnf 3 3", "1 2 0", "1 3 0", "2 3 0"),
  }),
  example("Change", "Pay 12 in coins of 2 and 5.", "flatzinc", {
    model: text(
      "var 0..6: twos :: output_var;",
      "var 0..2: fives :: output_var;",
      "constraint int_lin_eq([2, 5], [twos, fives], 12);",
      "solve satisfy;",
    ),
  }),
];
