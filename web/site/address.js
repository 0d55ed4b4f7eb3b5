// A question in the page's address, after the `#`, which a browser sends to no server:
// `#verb=count&problem=queens&size=8`.

import { FAMILIES } from "./families.js";
import { VERBS } from "./question.js";

/** @import { Field } from "./families.js" */
/** @import { Question } from "./question.js" */

/** In characters. */
export const LONGEST_LINK = 32_000;
export const ENDING = /^[a-z\d]{1,12}$/u;

/** The part from `#` on, or nothing if the question is too long for a link. @param {Question} question */
export function linkTo({ verb, family, values, ending, seed }) {
  if (Object.values(values).some((text) => text.length > LONGEST_LINK)) return undefined;
  const entries = Object.entries({ verb, problem: family, ...values, ending, seed });
  const pairs = entries.flatMap(([key, text]) => (text ? [[key, text]] : []));
  // The last `&` shows that a link has come whole, though a mail program may have cut or wrapped it.
  const link = `#${new URLSearchParams(pairs)}&end`;
  return link.length > LONGEST_LINK ? undefined : link;
}

/** Whether the field's control can hold this text as it is. @param {Field} field @param {string} text */
function holds({ kind, choices }, text) {
  // They would be unseen in the lines for a shell, which a terminal might obey.
  if (/[^\P{Cc}\t\r\n]/u.test(text)) return false;
  if (kind === "switch") return text === "yes";
  if (choices) return choices.includes(text);
  return kind === "file" || kind === "lines" || !/[\r\n]/u.test(text);
}

/**
 * The question of a link. It throws, with the cause, rather than open a part of one.
 * @param {string} link @returns {Question}
 */
export function questionOf(link) {
  if (link.length > LONGEST_LINK) throw new Error(`it has over ${LONGEST_LINK} characters`);
  if (!link.endsWith("&end")) throw new Error("its end is missing");
  try {
    decodeURIComponent(link);
  } catch {
    throw new Error("some of its characters are damaged");
  }
  const entries = [...new URLSearchParams(link.slice(1, -"&end".length))];
  if (new Map(entries).size < entries.length) throw new Error("it gives something twice");
  const {
    verb = "trace",
    problem: family = "",
    ending,
    seed,
    ...values
  } = Object.fromEntries(entries);
  /** @type {(isRight: unknown, key: string) => void} */
  const expect = (isRight, key) => {
    if (!isRight) throw new Error(`its ${JSON.stringify(key.slice(0, 40))} means nothing here`);
  };
  expect(Object.hasOwn(FAMILIES, family), "problem");
  expect(Object.hasOwn(VERBS, verb), "verb");
  expect(ending === undefined || ENDING.test(ending), "ending");
  expect(seed === undefined || (verb === "sample" && /^[1-9]\d{0,14}$/u.test(seed)), "seed");
  for (const [key, text] of Object.entries(values)) {
    expect(
      FAMILIES[family].fields.some((field) => field.key === key && holds(field, text)),
      key,
    );
  }
  return { verb, family, values, ending, seed };
}
