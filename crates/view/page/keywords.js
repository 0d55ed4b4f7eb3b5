// The word in a node that tells its move from its siblings', such as a column, a digit or a name.

import { ACCEPT, REJECT } from "./recording.js";

/** @import { Recording } from "./recording.js" */

/** A longer name loses its middle, since names often differ only at their ends. */
const LONGEST = 20;

export class Keywords {
  #recording;
  /** By the numbers of the two names. @type {Map<number, string>} */
  #known = new Map();

  /** @param {Recording} recording */
  constructor(recording) {
    this.#recording = recording;
  }

  /** It may be empty. @param {number} node */
  of(node) {
    const { parent, end, role, offset, data } = this.#recording;
    if (role[node] !== ACCEPT) return "";
    let other = end[node] < end[parent[node]] ? end[node] : parent[node] + 1;
    while (role[other] !== ACCEPT && role[other] !== REJECT) other = end[other];
    if (other === node) other = parent[node];
    const [own, others] = [node, other].map((it) => (it > 0 ? data.events[offset[it] + 1] + 1 : 0));
    const key = own * (data.texts.length + 1) + others;
    const word =
      this.#known.get(key) ?? telling(this.#recording.name(node), this.#recording.name(other));
    this.#known.set(key, word);
    return word;
  }
}

/** The last run of words in a name that another name lacks. @param {string} name @param {string} other */
function telling(name, other) {
  const vertex = name.match(/^(?:start at|go to) (.+)$/su)?.[1];
  const [own, others] = [name, other].map((text) => text.split(/[,:]?\s+/u));
  const words = own.filter((word, at) => word !== others[at]);
  if (!vertex && (words.length > 2 || words.some((word) => /[()[\]]/u.test(word)))) return "";
  const letters = [...(vertex ?? words.at(-1) ?? "")];
  if (letters.length > LONGEST) letters.splice(LONGEST / 2 - 1, letters.length - LONGEST + 1, "…");
  return letters.join("");
}

/** How much wider than a circle a node must be for a word. @param {string} word */
export function extraWidth(word) {
  const columns = word.length + (word.match(/[\u2e80-\ud7ff]/gu)?.length ?? 0);
  return columns > 3 ? 6.2 * columns - 12 : 0;
}
