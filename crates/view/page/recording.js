// The trace, unpacked into a tree and a list of steps.
//
// Nodes are numbered in the order in which they were tried, from the root, 0. So a node's subtree is
// the nodes from itself up to its `end`, and its first child comes right after it. Step 0 is the
// start, and step n is the n-th event.

/**
 * What `src/output/page.rs` writes.
 * @typedef {object} Data
 * @property {string} title
 * @property {string | null} cut Where and why the trace was cut.
 * @property {Tally} total
 * @property {Tally[]} depths
 * @property {string[]} texts The names of moves, and the reasons.
 * @property {number[]} start The marks at the root, as a list of changes.
 * @property {number[]} events Each is its kind and then its fields. An accept has a name, targets and
 *   changes; a reject has a name, targets, conflicts and a reason. A list is its length and then its
 *   items. A change is a place, a glyph, and one more than the place its line comes from, or 0.
 * @property {string[]} glyphs The SVG of each mark, around the origin.
 * @property {Record<number, Point>} centres Where each place that is mentioned lies.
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
 * @typedef {{tried: number, refused: number, solutions: number}} Tally
 * @typedef {[number, number]} Point
 */

export const [ACCEPT, REJECT, UNDO, SOLUTION, START] = [0, 1, 2, 3, 4];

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
    this.nodes = data.total.tried + 1;
    this.parent = new Uint32Array(this.nodes);
    this.depth = new Uint32Array(this.nodes);
    this.end = new Uint32Array(this.nodes).fill(this.nodes);
    /** Where each node's event begins in `data.events`. */
    this.offset = new Uint32Array(this.nodes);
    /** The step at which each node is tried, and the one at which it is taken back, if it is. */
    this.triedAt = new Uint32Array(this.nodes);
    this.undoneAt = new Uint32Array(this.nodes);
    /** Which solution each node is, from 1, and how many its subtree holds. */
    this.solutionNumber = new Uint32Array(this.nodes);
    this.solutionsBelow = new Uint32Array(this.nodes);
    /** @type {number[]} */
    this.solutionSteps = [];
    /** For each step, what happens and to which node. */
    this.kind = [START];
    this.node = [0];
    this.#readEvents();
    this.lastStep = this.kind.length - 1;
    /** The greatest depth in each node's subtree. */
    this.deepest = this.depth.slice();
    this.refusedChildren = new Uint32Array(this.nodes);
    for (let node = this.nodes - 1; node > 0; node--) {
      const parent = this.parent[node];
      this.refusedChildren[parent] += Number(this.isRefused(node));
      this.solutionsBelow[parent] += this.solutionsBelow[node];
      this.deepest[parent] = Math.max(this.deepest[parent], this.deepest[node]);
    }
  }

  #readEvents() {
    const { events } = this.data;
    let [current, next] = [0, 1];
    for (let at = 0; at < events.length; ) {
      const [kind, step] = [events[at], this.kind.length];
      const isAttempt = kind === ACCEPT || kind === REJECT;
      const node = isAttempt ? next++ : current;
      this.kind.push(kind);
      this.node.push(node);
      if (isAttempt) {
        this.parent[node] = current;
        this.depth[node] = this.depth[current] + 1;
        this.offset[node] = at;
        this.triedAt[node] = step;
        at = this.#afterTargets(node);
      }
      if (kind === ACCEPT) {
        current = node;
        at += 3 * events[at];
      } else if (kind === REJECT) {
        this.end[node] = next;
        at += events[at] + 1;
      } else if (kind === UNDO) {
        this.end[node] = next;
        this.undoneAt[node] = step;
        current = this.parent[node];
      } else {
        this.solutionNumber[node] = this.solutionSteps.push(step);
        this.solutionsBelow[node] = 1;
      }
      at += 1;
    }
  }

  /** @param {number} node */
  #afterTargets(node) {
    return this.offset[node] + 3 + this.data.events[this.offset[node] + 2];
  }

  /** @param {number} at @param {number} [width] */
  #list(at, width = 1) {
    return this.data.events.slice(at + 1, at + 1 + width * this.data.events[at]);
  }

  /** @param {number} node */
  isRefused(node) {
    return node > 0 && this.data.events[this.offset[node]] === REJECT;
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
    return node === 0 ? "start" : this.data.texts[this.data.events[this.offset[node] + 1]];
  }

  /** @param {number} node */
  targets(node) {
    return node === 0 ? [] : this.#list(this.offset[node] + 2);
  }

  /** @param {number} node One that was accepted. */
  changes(node) {
    return this.#list(this.#afterTargets(node), 3);
  }

  /** @param {number} node One that was refused. */
  conflicts(node) {
    return this.#list(this.#afterTargets(node));
  }

  /** @param {number} node One that was refused. */
  reason(node) {
    const [at, { events, texts }] = [this.#afterTargets(node), this.data];
    return texts[events[at + 1 + events[at]]];
  }

  /** The node whose moves stand on the board after a step. @param {number} step */
  standing(step) {
    const [kind, node] = [this.kind[step], this.node[step]];
    return kind === REJECT || kind === UNDO ? this.parent[node] : node;
  }

  /** The moves made before a step's move; for a solution, its moves. @param {number} step */
  depthAt(step) {
    return this.depth[this.standing(step)] - Number(this.kind[step] === ACCEPT);
  }
}
