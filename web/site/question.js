// A problem with a verb, as the words and files of the command.

import { FAMILIES } from "./families.js";

/** @import { Field } from "./families.js" */

/**
 * @typedef {object} Problem
 * @property {string} family
 * @property {Record<string, string>} values The text of each field that is not at its default.
 * @property {string} [ending] Of the first file's name, where a file that was opened has its own.
 *
 * @typedef {Problem & {verb: string, seed?: string, isSeveral?: boolean}} Question
 * @typedef {{words: string[], files: Record<string, string>}} Invocation
 */

export const [PICTURE, PAGE, MOST_LISTED] = ["answer.svg", "search.html", 100];

/**
 * The page's verbs. Each has the command's verb with its options, and Python's method with its
 * arguments; `compare` runs two of those.
 * @type {Record<string, {label: string, about: string, runs: [command: string, method: string, ...string[]][]}>}
 */
export const VERBS = {
  trace: {
    label: "Trace",
    about: "The search, step by step.",
    runs: [[`trace --output ${PAGE}`, "trace"]],
  },
  solve: { label: "Solve", about: "One solution.", runs: [[`solve --output ${PICTURE}`, "solve"]] },
  count: { label: "Count", about: "The exact number of solutions.", runs: [["count", "count"]] },
  list: {
    label: "List",
    about: "The solutions, in order.",
    runs: [[`list --limit ${MOST_LISTED}`, "solutions", `limit=${MOST_LISTED}`]],
  },
  unique: {
    label: "Unique?",
    about: "Whether there is exactly one solution.",
    runs: [["unique", "unique"]],
  },
  sample: {
    label: "Sample",
    about: "A solution at random, each with the same chance.",
    runs: [[`sample --output ${PICTURE}`, "sample", "1"]],
  },
  marginals: {
    label: "Heat map",
    about: "How many solutions make each choice.",
    runs: [[`marginals --output ${PICTURE}`, "marginals"]],
  },
  why: {
    label: "Why not?",
    about: "What stands in the way of a solution.",
    runs: [[`why --output ${PICTURE}`, "why"]],
  },
  compare: {
    label: "Compare pruning",
    about: "The search with and without pruning.",
    runs: [
      [`trace --output ${PAGE}`, "trace"],
      ["trace --no-prune --output plain.html", "trace", "prune=False"],
    ],
  },
};

/**
 * The fields that the problem gives, each with its text.
 * @param {Problem} problem @returns {[Field, string][]}
 */
export function given({ family, values }) {
  return FAMILIES[family].fields
    .filter((field) => field.isPositional || values[field.key]?.trim())
    .map((field) => [field, values[field.key] ?? field.choices?.[0] ?? ""]);
}

/** The name under which a field's text is a file, if it is one. @param {Problem} problem @param {Field} field */
export function fileName({ family, values, ending }, field) {
  if (!field.file || field.sets?.includes(values[field.key]?.trim())) return undefined;
  const isFirst = FAMILIES[family].fields.find((other) => other.file) === field;
  return isFirst && ending ? `${field.key}.${ending}` : field.file;
}

/** What separates the arguments, in a field that has several. @type {Record<string, RegExp>} */
const BETWEEN = { lines: /\n/u, cells: /\s+/u, items: /\s+/u };

/** The arguments that a field's text stands for. @param {Field} field @param {string} text */
export function parts({ kind }, text) {
  const tight = kind === "cells" ? text.replace(/\s*,\s*/gu, ",") : text;
  const all = BETWEEN[kind] ? tight.split(BETWEEN[kind]) : [tight];
  return all.map((part) => part.trim()).filter(Boolean);
}

/**
 * @param {Problem} problem
 * @param {string} command A verb and its options.
 * @returns {Invocation}
 */
export function invocation(problem, command) {
  const [verb, ...ofVerb] = command.split(" ");
  /** @type {[string[], string[], Invocation["files"]]} */
  const [operands, options, files] = [[], [], {}];
  for (const [field, text] of given(problem)) {
    const [name, flag] = [fileName(problem, field), `--${field.key}`];
    if (name) files[name] = text;
    if (field.kind === "switch") options.push(flag);
    else if (field.isPositional) operands.push(...(name ? [name] : parts(field, text)));
    else
      options.push(
        ...parts(field, text).flatMap((it) => (it[0] === "-" ? [`${flag}=${it}`] : [flag, it])),
      );
  }
  options.push(...ofVerb);
  // What a person typed must never be taken for an option.
  const isDashed = operands.some((operand) => operand[0] === "-");
  const rest = isDashed ? [...options, "--", ...operands] : [...operands, ...options];
  return { words: [verb, problem.family, ...rest], files };
}

/** What the command is given for each run of a question. @param {Question} question */
export function invocations(question) {
  const seed = question.seed ? ` --seed ${question.seed}` : "";
  // A file of several puzzles, or a range of sizes, has no one picture.
  const unwanted = question.isSeveral ? ` --output ${PICTURE}` : "";
  return VERBS[question.verb].runs.map(([command]) =>
    invocation(question, command.replace(unwanted, "") + seed),
  );
}
