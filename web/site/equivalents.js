// A question as one would put it at home: to the command, and in Python.

import { fileName, given, invocations, parts, VERBS } from "./question.js";

/** @import { Field } from "./families.js" */
/** @import { Question } from "./question.js" */

/** A longer text is left in its file. */
const LONGEST_QUOTED = 4000;

/** @param {string} word */
function shellWord(word) {
  return /^[\w.,=+:-]+$/u.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** Lines for a POSIX shell, which first write the files. @param {Question} question */
export function asCommand(question) {
  const runs = invocations(question);
  const files = Object.entries(runs[0].files).map(([name, text]) => {
    if (text.length > LONGEST_QUOTED) return `# With the text saved as ${name}`;
    let end = "END";
    while (text.includes(end)) end += "_";
    return `cat > ${name} <<'${end}'\n${text.replace(/\n$/u, "")}\n${end}`;
  });
  const commands = runs.map(({ words }) => ["backtrail", ...words.map(shellWord)].join(" "));
  return [...files, ...commands].join("\n");
}

/** A whole number as one, and anything else as a string. @param {string} text */
function literal(text) {
  return /^[+-]?\d+$/u.test(text.trim()) ? String(BigInt(text)) : JSON.stringify(text);
}

/** @param {string} text @param {RegExp} between */
function numbers(text, between) {
  return text.split(between).map(literal).join(", ");
}

/** A string of several lines, which Python cannot take for a path. @param {string} text */
function block(text) {
  const lines = text.replace(/\n$/u, "").split("\n");
  return `"""\\\n${lines.map((line) => `${JSON.stringify(line).slice(1, -1)}\n`).join("")}"""`;
}

/** @param {Question} question @param {Field} field @param {string} text */
function pythonValue(question, field, text) {
  const [name, all] = [fileName(question, field), parts(field, text)];
  const strings = all.map((part) => JSON.stringify(part)).join(", ");
  // The ending of a file that was opened may tell its format.
  if (name)
    return text.length > LONGEST_QUOTED || name !== field.file ? JSON.stringify(name) : block(text);
  switch (field.kind) {
    case "switch":
      return "True";
    case "number":
    case "choice":
      return literal(text);
    case "size":
      return numbers(text, /[x×]/iu);
    case "cell":
      return `(${numbers(text, /,/u)})`;
    case "range":
      return `(${numbers(text, /\.\.=?/u)})`;
    case "cells":
      return `[${all.map((cell) => `(${numbers(cell, /,/u)})`).join(", ")}]`;
    case "items":
      return /^\s*\d+\s*$/u.test(text) ? literal(text) : `[${strings}]`;
    default:
      return strings;
  }
}

/** @param {Question} question */
export function asPython(question) {
  /** @param {[Field, string]} entry */
  const isRange = ([{ kind }, text]) =>
    ["number", "size", "items"].includes(kind) && /^\s*\d+\.\.=?\d+\s*$/u.test(text);
  if (given(question).some(isRange)) return "# Python takes one size at a time: use a loop.";
  /** @param {boolean} isOfVerb */
  const listed = (isOfVerb) =>
    given(question)
      .filter(([field]) => Boolean(field.isOfVerb) === isOfVerb)
      .map(([field, text]) => {
        const keyword = field.isPositional
          ? ""
          : `${field.keyword ?? field.key.replace("-", "_")}=`;
        return keyword + pythonValue(question, field, text);
      });
  const seed = question.seed ? [`seed=${question.seed}`] : [];
  const calls = VERBS[question.verb].runs.map(([command, method, ...own]) => {
    const call = `problem.${method}(${[...own, ...seed, ...listed(true)].join(", ")})`;
    if (method === "trace") return `${call}.save("${command.split(" ").at(-1)}")`;
    return method === "solutions" ? `print(list(${call}))` : `print(${call})`;
  });
  const problem = `problem = bt.${question.family}(${listed(false).join(", ")})`;
  return ["import backtrail as bt", "", problem, ...calls].join("\n");
}
