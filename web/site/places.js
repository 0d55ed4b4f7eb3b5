// Which field a message of the command is about, and which part of its text.

import { FAMILIES } from "./families.js";
import { fileName, parts } from "./question.js";

/** @import { Problem } from "./question.js" */
/** @typedef {{key: string, span?: [number, number]}} Place */

/** @param {string} text @param {number} line From 1. @returns {[number, number]} */
function spanOfLine(text, line) {
  const lines = text.split("\n", line);
  const end = lines.join("\n").length;
  return [end - (lines.at(-1)?.length ?? 0), end];
}

/** @param {Problem} problem @param {string} message @returns {Place | undefined} */
export function placeOf(problem, message) {
  const { fields } = FAMILIES[problem.family];
  const textOf = (/** @type {{key: string}} */ { key }) => problem.values[key] ?? "";

  const [, name, line] = message.match(/^(\S+): (?:line (\d+))?/u) ?? [];
  const file = name && fields.find((field) => fileName(problem, field) === name);
  if (file && line) return { key: file.key, span: spanOfLine(textOf(file), Number(line)) };

  // An expression is quoted, with a mark under the fault.
  const [, quoted, gap] = message.match(/\n {2}(.*)\n {2}( *)\^/u) ?? [];
  const typed = quoted && fields.find((field) => parts(field, textOf(field)).includes(quoted));
  if (typed) {
    const lines = textOf(typed).split("\n");
    const line = lines.findIndex((it) => it.trim() === quoted);
    const start = spanOfLine(textOf(typed), line + 1)[0] + lines[line].indexOf(quoted) + gap.length;
    return { key: typed.key, span: [start, start + 1] };
  }

  const words = new Set(message.split(/[\s'"]+|[;:](?=\s)/u));
  const field =
    fields.find((it) => words.has(`--${it.key}`) || (it.kind === "switch" && words.has(it.key))) ??
    fields.findLast((it) => !it.file && parts(it, textOf(it)).some((part) => words.has(part))) ??
    (file || fields.find((it) => it.isPositional));
  return field && { key: field.key };
}
