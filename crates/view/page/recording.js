// The trace, unpacked into a tree and a list of steps.
//
// Nodes are numbered in the order in which they were tried, from the root, 0. So a node's subtree is
// the nodes from itself up to its `end`, and its first child comes right after it. Step 0 is the
// start.
//
// A deduction is a leaf and a step. Those that follow a move lie under one group, which is no step
// itself, and those that lead to a refusal lie under the refused move and come before its step.

import { counted } from "./dom.js";

/** @import { ProspectData } from "./prospects.js" */

/**
 * What `src/output/page.rs` writes.
 * @typedef {object} Data
 * @property {string} title
 * @property {string} check The line of the algorithm that checks a move.
 * @property {string | null} cut Where and why the trace was cut.
 * @property {Tally} total
 * @property {Tally[]} depths
 * @property {string[]} texts The names of moves, and the reasons.
 * @property {number[]} start The marks at the root, as a list of changes.
 * @property {number[]} events Each is its kind. All but an undo and a solution go on with a name, a
 *   reason, targets, causes and changes; a deduction or a refutation then has its reason without the
 *   facts, and a reject is followed by the number of deductions that lead to it.
 *   A list is its length and then its items. A change is a place, a glyph, and one more than
 *   the place its line comes from, or 0.
 * @property {ProspectData | null} prospects
 * @property {boolean[]} settled Whether each glyph stands for a value, and not for a place that is open.
 * @property {string[]} glyphs The SVG of each mark, around the origin.
 * @property {Record<number, Point>} centres Where each place that is mentioned lies.
 * @property {Record<number, string>} outlines The paths around places that are edges.
 * @property {Backdrop | null} scene
 * @property {string} style The style for saved drawings.
 *
 * @typedef {object} Backdrop
 * @property {"board" | "graph" | "table"} kind
 * @property {Point} size
 * @property {{width: number, height: number, radius: number}} place
 * @property {string} route The class of the lines between marks.
 * @property {string} under
 * @property {string} over
 *
 * @typedef {object} Moment What the page shows.
 * @property {number} step
 * @property {number} asked The attempt after that step, if the quiz is asking about it; or 0.
 * @property {number} horizon In the quiz, the nodes from this one on are secret. Otherwise it is infinite.
 * @property {boolean | undefined} wasRight Whether the step's verdict was guessed, if it was asked.
 *
 * @typedef {{tried: number, refused: number, solutions: number}} Tally
 * @typedef {[number, number]} Point
 */

export const [ACCEPT, REJECT, UNDO, SOLUTION, DEDUCE, REFUTE, GROUP, START] = Array(8).keys();
const EVENTS = ["accept", "reject", "undo", "solution", "deduce", "refute", "group", "start"];

/** @param {string} packed Deflated JSON in base 64. */
export async function unpack(packed) {
  const letters = atob(packed);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Recording(await new Response(inflated).json());
}

export class Recording {
  /** @param {Data} data */
  constructor(data) {
    this.data = data;
    // An event with a node takes six numbers or more, and may bring a group.
    const most = Math.ceil(data.events.length / 3) + 1;
    this.nodes = 1;
    /** What each node is, as the kind of its step. */
    this.role = new Uint8Array(most).fill(START);
    this.parent = new Uint32Array(most);
    this.depth = new Uint32Array(most);
    this.end = new Uint32Array(most);
    /** The node whose marks were the last to go on the board before this one's. */
    this.basis = new Uint32Array(most);
    /** Where each node's event begins in `data.events`. */
    this.offset = new Uint32Array(most);
    /** How many attempts there are among the nodes up to each. */
    this.attempts = new Uint32Array(most);
    /** The first step in each node's subtree, and the last if the trace gets there. */
    this.triedAt = new Uint32Array(most);
    this.undoneAt = new Uint32Array(most);
    /** Which solution each node is, from 1, and how many its subtree holds. */
    this.solutionNumber = new Uint32Array(most);
    this.solutionsBelow = new Uint32Array(most);
    /** @type {number[]} */
    this.solutionSteps = [];
    /** For each step: what happens, to which node, and the node whose marks are the last on the board. */
    this.kind = [START];
    this.node = [0];
    this.state = [0];
    this.#readEvents();
    this.lastStep = this.kind.length - 1;
    /** The greatest depth in each node's subtree. */
    this.deepest = this.depth.slice(0, this.nodes);
    this.refusedChildren = new Uint32Array(this.nodes);
    this.end[0] = this.nodes;
    for (let node = this.nodes - 1; node > 0; node--) {
      const parent = this.parent[node];
      this.end[node] = Math.max(this.end[node], node + 1);
      this.end[parent] = Math.max(this.end[parent], this.end[node]);
      this.refusedChildren[parent] += Number(this.isRefused(node));
      this.solutionsBelow[parent] += this.solutionsBelow[node];
      this.deepest[parent] = Math.max(this.deepest[parent], this.deepest[node]);
    }
  }

  #readEvents() {
    const { events } = this.data;
    let [at, current, state] = [0, 0, 0];
    /** @param {number} parent @param {number} basis */
    const read = (parent, basis) => {
      const node = this.#add(events[at], parent, basis);
      this.offset[node] = at;
      const changes = this.#listAt(node, 2);
      at = changes + 1 + 3 * events[changes] + Number(events[at] >= DEDUCE);
      return node;
    };
    while (at < events.length) {
      const kind = events[at];
      if (kind === ACCEPT) {
        current = state = read(current, state);
        this.#step(kind, current, state);
      } else if (kind === REJECT) {
        const node = read(current, state);
        let supposed = node;
        for (let links = events[at++]; links > 0; links--) {
          supposed = read(node, supposed);
          this.#step(DEDUCE, supposed, supposed);
        }
        this.undoneAt[node] = this.#step(kind, node, supposed);
      } else if (kind === UNDO) {
        state = this.basis[current];
        this.undoneAt[current] = this.#step(kind, current, state);
        [current, at] = [this.parent[current], at + 1];
      } else if (kind === SOLUTION) {
        this.solutionNumber[current] = this.solutionSteps.push(this.#step(kind, current, state));
        this.solutionsBelow[current] = 1;
        at += 1;
      } else if (kind === DEDUCE) {
        if (state === current) this.#add(GROUP, current, state);
        state = read(current + 1, state);
        this.undoneAt[current + 1] = this.#step(kind, state, state);
      } else {
        // Where nothing comes before it, a refutation is what the page opens with.
        if (this.nodes === 1) for (const list of [this.kind, this.node, this.state]) list.pop();
        this.#step(kind, read(current, state), state);
      }
    }
  }

  /** @param {number} role @param {number} parent @param {number} basis */
  #add(role, parent, basis) {
    const node = this.nodes++;
    [this.role[node], this.parent[node], this.basis[node]] = [role, parent, basis];
    this.depth[node] = this.depth[parent] + 1;
    this.attempts[node] = this.attempts[node - 1] + Number(role === ACCEPT || role === REJECT);
    this.triedAt[node] = this.kind.length;
    return node;
  }

  /** @param {number} kind @param {number} node @param {number} state */
  #step(kind, node, state) {
    this.node.push(node);
    this.state.push(state);
    return this.kind.push(kind) - 1;
  }

  /** Where a node's targets (0), causes (1) or changes (2) begin. @param {number} node @param {number} which */
  #listAt(node, which) {
    let at = this.offset[node] + 3;
    for (let passed = 0; passed < which; passed++) at += 1 + this.data.events[at];
    return at;
  }

  /** @param {number} node @param {number} which */
  #list(node, which) {
    if (node === 0 || this.role[node] === GROUP) return [];
    const [at, { events }] = [this.#listAt(node, which), this.data];
    return events.slice(at + 1, at + 1 + (which === 2 ? 3 : 1) * events[at]);
  }

  /** @param {number} node */
  isRefused(node) {
    return this.role[node] === REJECT || this.role[node] === REFUTE;
  }

  /** Whether a node's children are deductions. @param {number} node */
  holdsDeductions(node) {
    return this.hasChildren(node) && this.role[node + 1] === DEDUCE;
  }

  /** Whether a node is a deduction that leads to a refusal. @param {number} node */
  isSupposed(node) {
    return this.role[this.parent[node]] === REJECT;
  }

  /** @param {number} node */
  hasChildren(node) {
    return this.end[node] > node + 1;
  }

  /** Whether `node` is `ancestor` or lies below it. @param {number} ancestor @param {number} node */
  holds(ancestor, node) {
    return ancestor <= node && node < this.end[ancestor];
  }

  /** @param {number} node */
  name(node) {
    if (this.role[node] === GROUP) return counted(this.end[node] - node - 1, "deduction");
    return node === 0 ? "start" : this.data.texts[this.data.events[this.offset[node] + 1]];
  }

  /** @param {number} node One that was refused or deduced. */
  reason(node) {
    return this.data.texts[this.data.events[this.offset[node] + 2]];
  }

  /** A deduction's reason without the facts that it rests on. @param {number} node */
  rule(node) {
    const [at, { events, texts }] = [this.#listAt(node, 2), this.data];
    return texts[events[at + 1 + 3 * events[at]]];
  }

  /** @param {number} node */
  targets(node) {
    return this.#list(node, 0);
  }

  /** The places that a refusal clashes with, or that force a deduction. @param {number} node */
  causes(node) {
    return this.#list(node, 1);
  }

  /** @param {number} node */
  changes(node) {
    return this.#list(node, 2);
  }

  /** The step that best shows a node: its solution, or the end of its deductions. @param {number} node */
  stepOf(node) {
    if (this.solutionNumber[node] > 0 && node > 0)
      return this.solutionSteps[this.solutionNumber[node] - 1];
    return this.holdsDeductions(node) ? this.undoneAt[node] : this.triedAt[node];
  }

  /** The name of what happens at a step. A deduction that leads to a refusal is "suppose". @param {number} step */
  event(step) {
    const kind = this.kind[step];
    return kind === DEDUCE && this.isSupposed(this.node[step]) ? "suppose" : EVENTS[kind];
  }

  /** The step at which a node is accepted or refused, or -1 if it is no attempt. @param {number} node */
  verdictAt(node) {
    if (this.role[node] === ACCEPT) return this.triedAt[node];
    return this.role[node] === REJECT ? this.undoneAt[node] : -1;
  }

  /** How many nodes have been reached at a step. @param {number} step */
  triedBy(step) {
    let [low, high] = [1, this.nodes];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.triedAt[middle] <= step) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** The last move that stands after a step. @param {number} step */
  standing(step) {
    let node = this.kind[step] === UNDO ? this.parent[this.node[step]] : this.node[step];
    while (node > 0 && this.role[node] !== ACCEPT) node = this.parent[node];
    return node;
  }

  /** The moves made before a step's move; for a solution, its moves. @param {number} step */
  depthAt(step) {
    return this.depth[this.standing(step)] - Number(this.kind[step] === ACCEPT);
  }
}
