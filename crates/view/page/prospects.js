// What is still possible at a step: attacked squares, the values that places have left, unused items.
// The problem has worked it all out; this only shows it.

import { candidateMarks, rangeMark } from "./candidates.js";
import { element, setText } from "./dom.js";
import { SOLUTION, UNDO } from "./recording.js";
import { Trail } from "./trail.js";
import { Tray } from "./tray.js";

/** @import { Backdrop, Moment, Recording } from "./recording.js" */
/** @import { Item } from "./tray.js" */

/**
 * What `src/output/prospects.rs` writes.
 * @typedef {object} ProspectData
 * @property {Record<number, string[]>} values The names of each place's values.
 * @property {Item[]} items
 * @property {number[]} changes For each node that has any: where its event begins plus one, or 0 for the
 *   root; their number; and each key and value. A key is four times a place or an item, and its kind.
 * @property {number} last The last node that they are known for, named in the same way.
 */

const [ATTACKED, CANDIDATES, RANGE, COPIES] = Array(4).keys();
const CAPTIONS = [
  "Dotted squares are attacked",
  "Small type shows what is still possible",
  "Small type shows what is still possible",
  "Not used yet",
];

export class Prospects {
  isWanted = true;
  #recording;
  #scene;
  #data;
  #trail;
  #tray;
  /** The kind of the first prospect, which the caption explains. */
  #kind;
  /** The drawn candidates, by their key. @type {Map<number, {holder: SVGGElement, look: string}>} */
  #drawn = new Map();

  /** @param {Recording} recording @param {Backdrop} scene @param {ProspectData} data */
  constructor(recording, scene, data) {
    this.#recording = recording;
    this.#scene = scene;
    this.#data = data;
    const { changes } = data;
    /** @type {Map<number, number>} */
    const starts = new Map();
    for (let at = 0; at < changes.length; at += 2 + 2 * changes[at + 1])
      starts.set(changes[at], at);
    /** @type {Trail<number>} */
    this.#trail = new Trail(recording.basis, (node) => {
      const at = starts.get(this.#name(node));
      if (at === undefined) return [];
      return Array.from({ length: changes[at + 1] }, (_, it) => [
        changes[at + 2 + 2 * it],
        changes[at + 3 + 2 * it],
      ]);
    });
    this.#kind = changes[2] % 4;
    this.#tray = new Tray(data.items);
    for (const id of ["hints", "possible"]) element(id, HTMLElement).hidden = false;
  }

  /** @param {number} node */
  #name(node) {
    return node === 0 ? 0 : this.#recording.offset[node] + 1;
  }

  /** @param {Moment} moment */
  showsCandidates(moment) {
    return (this.#kind === CANDIDATES || this.#kind === RANGE) && this.#areShown(moment);
  }

  /** They would give a question's answer away. @param {Moment} moment */
  #areShown({ step, asked }) {
    return this.isWanted && !asked && this.#name(this.#recording.state[step]) <= this.#data.last;
  }

  /** @param {Moment} moment @param {(place: number) => boolean} isSettled */
  show(moment, isSettled) {
    const { state, kind, node } = this.#recording;
    const [{ step, asked }, areShown] = [moment, this.#areShown(moment)];
    element("hints", HTMLButtonElement).setAttribute("aria-pressed", String(this.isWanted));
    element("possible", HTMLElement).hidden = !this.isWanted;
    element("tray", HTMLElement).style.visibility = areShown ? "" : "hidden";
    const absence = asked
      ? "Hints are hidden until you answer"
      : "No hints this far into the trace";
    setText("possible-caption", areShown ? CAPTIONS[this.#kind] : absence);

    if (areShown) this.#trail.travel(state[step]);
    const isNew = state[step] === node[step] && kind[step] !== UNDO && kind[step] !== SOLUTION;
    const before = isNew ? this.#trail.before() : undefined;
    const attacked = [];
    for (const [key, value] of this.#trail.values) {
      const subject = key >> 2;
      if (key % 4 === COPIES) this.#tray.show(subject, value ?? 0);
      else if (key % 4 === ATTACKED) attacked.push(...(value && areShown ? [subject] : []));
      else this.#pencil(key, areShown && !isSettled(subject) ? value : undefined, before?.get(key));
    }
    // A solution should not look like a fault.
    this.#shade(attacked, isSettled, kind[step] === SOLUTION ? 0 : 0.14);
  }

  /** @param {number[]} places @param {(place: number) => boolean} isSettled @param {number} tint */
  #shade(places, isSettled, tint) {
    const { width, height } = this.#scene.place;
    let [squares, dots] = ["", ""];
    for (const place of places) {
      const [x, y] = this.#recording.data.centres[place];
      squares += `M${x - width / 2} ${y - height / 2}h${width}v${height}h${-width}z`;
      if (!isSettled(place)) dots += `M${x} ${y}h0`;
    }
    element("attacked", SVGGElement).innerHTML =
      `<path d="${squares}" fill="currentColor" opacity="${tint}"/>
<path d="${dots}" stroke="currentColor" stroke-width="6" opacity="0.6"/>`;
  }

  /** @param {number} key @param {number | undefined} left @param {number} [before] */
  #pencil(key, left, before = 0) {
    const [look, drawn, place] = [`${left} ${before}`, this.#drawn.get(key), key >> 2];
    if (drawn?.look === look) return;
    drawn?.holder.remove();
    this.#drawn.delete(key);
    if (left === undefined) return;
    const { centres, texts } = this.#recording.data;
    const holder = document.createElementNS("http://www.w3.org/2000/svg", "g");
    holder.dataset.place = String(place);
    holder.setAttribute("transform", `translate(${centres[place]})`);
    if (key % 4 === RANGE) holder.innerHTML = rangeMark(this.#scene, texts[left]);
    if (key % 4 === CANDIDATES) {
      const names = this.#data.values[place] ?? [];
      holder.innerHTML = candidateMarks(this.#scene, names, left, before & ~left);
    }
    element("candidates", SVGGElement).append(holder);
    this.#drawn.set(key, { holder, look });
  }
}
