// The algorithm with the line of this step lit, and the stack of moves in words.

import { counted, element, escaped, grouped, setText } from "./dom.js";
import { DEDUCE, REJECT, UNDO } from "./recording.js";

/** @import { Moment, Recording } from "./recording.js" */

/** A deeper stack gives the number of its earlier moves. */
const MOST_MOVES = 50;

export class Algorithm {
  #recording;
  #code = element("code", HTMLOListElement);

  /** @param {Recording} recording */
  constructor(recording) {
    this.#recording = recording;
    setText("check", recording.data.check);
    const events = new Set();
    for (let step = 0; step <= recording.lastStep; step++) events.add(recording.event(step));
    // A search that deduces nothing has no lines for it.
    for (const line of this.#code.querySelectorAll("li")) {
      if ("optional" in line.dataset && !events.has(line.dataset.event)) line.remove();
    }
  }

  /** @param {Moment} moment */
  show({ step, asked }) {
    const event = asked ? "ask" : this.#recording.event(step);
    for (const line of this.#code.querySelectorAll("li")) {
      if (line.dataset.event === event) line.setAttribute("aria-current", "step");
      else line.removeAttribute("aria-current");
    }
    const recording = this.#recording;
    let node = recording.standing(step);
    const moves = [this.#offStack(step, asked)];
    for (; node > 0 && moves.length <= MOST_MOVES; node = recording.parent[node]) {
      moves.push(stackEntry("made", grouped(recording.depth[node]), recording.name(node)));
    }
    const earlier = counted(recording.depth[node], "earlier move");
    if (node > 0) moves.push(stackEntry("rest", "…", earlier));
    element("stack", HTMLOListElement).innerHTML =
      moves.join("") || stackEntry("rest", "", "No move is made");
  }

  /** The move of a step, if it is not on the stack. @param {number} step @param {number} asked */
  #offStack(step, asked) {
    const recording = this.#recording;
    const [kind, node] = [recording.kind[step], recording.node[step]];
    if (asked) return stackEntry("tried", "?", recording.name(asked));
    if (kind === UNDO) return stackEntry("undone", "↶", recording.name(node));
    if (kind === DEDUCE && recording.isSupposed(node))
      return stackEntry("tried", "?", recording.name(recording.parent[node]));
    return kind === REJECT ? stackEntry("refused", "✕", recording.name(node)) : "";
  }
}

/** @param {string} classes @param {string} sign @param {string} text */
function stackEntry(classes, sign, text) {
  return `<li class="${classes}"><b>${sign}</b><span>${escaped(text)}</span></li>`;
}
