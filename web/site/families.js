// The problems that the page offers, each as the fields of its form. A field is one argument of the
// command, and of the Python function of the family's name.

/**
 * @typedef {"number" | "name" | "cell" | "size" | "range" | "cells" | "items" | "lines"
 *   | "switch" | "choice" | "file"} Kind
 *
 * @typedef {object} Field
 * @property {string} key Its name in the address, and the command's option.
 * @property {string} label
 * @property {Kind} kind
 * @property {boolean} [isPositional]
 * @property {string} [keyword] Its name in Python, where that differs.
 * @property {boolean} [isOfVerb] Whether Python's verb takes it, and not the problem.
 * @property {string} [hint] What to type, or what holds if nothing is.
 * @property {string[]} [choices] The first is the default.
 * @property {string} [file] The name of the file that its text is given as.
 * @property {string[]} [sets] Words that stand in for the file.
 *
 * @typedef {object} Family
 * @property {string} label
 * @property {Field[]} fields
 * @property {boolean} [neverPrunes] Whether `--no-prune` changes nothing.
 */

/** @type {(key: string, label: string, kind: Kind, more?: Partial<Field>) => Field} */
const option = (key, label, kind, more = {}) => ({ key, label, kind, ...more });
/** @type {typeof option} */
const operand = (key, label, kind, more) =>
  option(key, label, kind, { isPositional: true, ...more });
/** @type {(key: string, label: string, ending: string, hint: string) => Field} */
const file = (key, label, ending, hint) =>
  operand(key, label, "file", { file: key + ending, hint });

const BEST = option("best", "Only the best", "switch", { isOfVerb: true });
const DISTINCT = option("distinct", "Count turns and mirror images as one", "switch", {
  isOfVerb: true,
});
const GRAPH = file(
  "graph",
  "Graph",
  ".txt",
  "An edge on each line: two names, and perhaps a weight",
);
const VISIT_ALL = option("visit-all", "Through every vertex", "switch");

/** @type {Record<string, Family>} */
export const FAMILIES = {
  queens: {
    label: "Queens",
    fields: [
      operand("size", "Queens", "number"),
      option("given", "Given queens", "cells", { hint: "row,column" }),
      DISTINCT,
    ],
  },
  maze: {
    label: "Routes in a maze",
    fields: [
      file("maze", "Maze", ".txt", "# is a wall, . is free, S the start and G the goal"),
      option("moves", "Moves", "choice", { choices: ["4", "8", "knight"] }),
      { ...BEST, label: "Only the shortest" },
    ],
  },
  graph: {
    label: "Routes in a graph",
    fields: [
      GRAPH,
      option("from", "From", "name", { keyword: "start", hint: "anywhere" }),
      option("to", "To", "name", { keyword: "goal", hint: "anywhere" }),
      option("directed", "Edges lead one way", "switch"),
      VISIT_ALL,
      { ...BEST, label: "Only the shortest" },
    ],
  },
  knight: {
    label: "Knight's tours",
    fields: [
      operand("size", "Board", "size", { hint: "5x5" }),
      option("from", "First square", "cell", { keyword: "start", hint: "any" }),
      option("closed", "End a move from the start", "switch"),
      DISTINCT,
    ],
  },
  rooks: {
    label: "Rooks",
    fields: [
      file("board", "Board", ".txt", "# is a square, and . is none"),
      option("k", "Rooks", "number"),
      DISTINCT,
    ],
  },
  permutations: {
    label: "Permutations",
    fields: [
      operand("items", "Items, or how many", "items", { hint: "a b c" }),
      option("k", "Places", "number", { hint: "all" }),
    ],
  },
  equation: {
    label: "Letter equations",
    fields: [
      operand("equations", "Equations", "lines", { hint: "One on each line, as TO + GO = OUT" }),
      option("digits", "Digits", "range", { hint: "0..9" }),
      option("base", "Base", "number", { hint: "10" }),
      option("leading-zeros", "A word may start with 0", "switch"),
    ],
  },
  fill: {
    label: "Grid fills",
    fields: [
      file("grid", "Grid", ".txt", ". is a cell, # is none, and a number is given"),
      option("values", "Values", "range", { hint: "1..9" }),
      option("rule", "Rule for neighbours a and b", "name", { hint: "a < b" }),
      option("neighbours", "Neighbours", "choice", { choices: ["4", "8"] }),
      option("repeat", "Values may repeat", "switch"),
      DISTINCT,
    ],
  },
  sudoku: {
    label: "Sudoku",
    fields: [file("puzzle", "Puzzle", ".txt", "Its clues, with . or 0 for a blank")],
  },
  pack: {
    label: "Packing",
    fields: [
      file("board", "Board", ".txt", "# is a cell, and . is none"),
      {
        ...file(
          "pieces",
          "Pieces",
          ".txt",
          "A named set, or a drawing with a letter for each piece",
        ),
        sets: ["tetrominoes", "pentominoes", "hexominoes", "soma"],
      },
      option("repeat", "Any number of each piece", "switch"),
      option("no-flip", "Pieces stay face up", "switch"),
      DISTINCT,
    ],
  },
  colouring: {
    label: "Colourings of a graph",
    fields: [
      GRAPH,
      option("colours", "Colours", "number"),
      { ...BEST, label: "Only with the fewest colours" },
    ],
  },
  subgraphs: {
    label: "Subgraphs",
    fields: [
      operand("kind", "Kind", "choice", { choices: ["cycles", "trees", "forests", "matchings"] }),
      GRAPH,
      VISIT_ALL,
      { ...BEST, label: "Only the cheapest" },
    ],
  },
  cover: {
    label: "Exact cover",
    neverPrunes: true,
    fields: [
      file("cover", "Items and options", ".dlx", "A line of items, then a line for each option"),
      { ...BEST, label: "Only the cheapest" },
    ],
  },
  cnf: {
    label: "Boolean formulas",
    neverPrunes: true,
    fields: [file("formula", "Formula", ".cnf", "DIMACS: a header, then clauses that end in 0")],
  },
  flatzinc: {
    label: "FlatZinc models",
    fields: [file("model", "Model", ".fzn", "What minizinc --compile writes"), BEST],
  },
};
