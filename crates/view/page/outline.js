// Which nodes of the tree show, and where each lies from left to right.
//
// Sibling subtrees are pushed together until their contours touch, and a parent is midway along its
// children (Reingold and Tilford). The current path is open whatever is folded. Folded deductions stay
// so, and the node that holds them stands for each.

import { extraWidth, Keywords } from "./keywords.js";
import { DEDUCE, GROUP } from "./recording.js";

/** @import { Moment, Recording } from "./recording.js" */
/** @typedef {"none" | "failed" | "all"} Folding */

/** The width of a node, and the gap between cousins, in pixels at scale 1. */
const [REFUSED_WIDTH, NODE_WIDTH, FOLDED_WIDTH, COUSIN_GAP] = [17, 30, 40, 12];
/** In a folded tree, the refusals at one node share the room of this many. */
const MOST_REFUSALS = 16;
/** A tree of up to this many nodes starts unfolded. */
export const SMALL_TREE = 100;
/** In a frame of this name any tree starts unfolded and whole, to be compared with another. */
export const IS_COMPARED = window.name === "unfolded";
/** A tree that is still wider than this without its failed subtrees starts with all folded. */
const WIDE_TREE = 2600;

/** The ends of a subtree, or of a row of them, at each level from the deepest up. */
class Contour {
  /** @type {number[]} */
  lefts = [];
  /** @type {number[]} */
  rights = [];
  /** What is still to be added to them all. */
  shift = 0;

  /** Adds a level on top, centred on 0. @param {number} width */
  crown(width) {
    this.lefts.push(-width / 2 - this.shift);
    this.rights.push(width / 2 - this.shift);
  }

  /** How far this must move to touch `other` from the left. @param {Contour} other */
  approach(other) {
    let move = Number.POSITIVE_INFINITY;
    const levels = Math.min(this.lefts.length, other.lefts.length);
    for (let level = 1; level <= levels; level++) {
      const gap = other.lefts[other.lefts.length - level] - this.rights[this.rights.length - level];
      move = Math.min(move, gap - (level > 1 ? COUSIN_GAP : 0));
    }
    return move + other.shift - this.shift;
  }

  /**
   * The contour of this and of `other`, on its right. It reuses the deeper of the two, which keeps a
   * whole layout linear in time.
   * @param {Contour} other
   */
  join(other) {
    const [kept, lost] = this.lefts.length > other.lefts.length ? [this, other] : [other, this];
    const [to, from] = kept === this ? [this.rights, other.rights] : [other.lefts, this.lefts];
    for (let level = 1; level <= from.length; level++) {
      to[to.length - level] = from[from.length - level] + lost.shift - kept.shift;
    }
    return kept;
  }
}

export class Outline {
  /** @type {Folding} */
  folding = "none";
  width = 0;
  /** The greatest depth that shows. */
  depth = 0;
  #recording;
  /** What the user has folded or unfolded by hand. @type {Map<number, boolean>} */
  #choices = new Map();
  /** The deepest folded node that the current path holds open, and -1 when the layout is stale. */
  #heldOpen = -1;
  /** Whether each refusal has its full width, however many there are. */
  #isRoomy = false;
  /** The nodes from this one on are left out, and take no room that would betray them. */
  horizon = Number.POSITIVE_INFINITY;
  /** The attempt that the quiz is asking about, or 0. */
  asked = 0;

  /** @param {Recording} recording */
  constructor(recording) {
    this.#recording = recording;
    this.keywords = new Keywords(recording);
    /** For the nodes that show: where each is, and how far its subtree reaches. */
    this.x = new Float64Array(recording.nodes);
    this.left = new Float64Array(recording.nodes);
    this.right = new Float64Array(recording.nodes);
    if (recording.nodes <= SMALL_TREE || IS_COMPARED) return;
    this.fold("failed");
    this.arrange(0);
    if (this.width > WIDE_TREE) this.fold("all");
  }

  /** @param {Folding} folding */
  fold(folding) {
    this.folding = folding;
    this.#choices.clear();
    this.#heldOpen = -1;
  }

  /** @param {number} node @param {boolean} isFolded */
  choose(node, isFolded) {
    this.#choices.set(node, isFolded);
    this.#heldOpen = -1;
  }

  /** @param {Moment} moment */
  conceal({ horizon, asked }) {
    if (horizon !== this.horizon || asked !== this.asked) this.#heldOpen = -1;
    [this.horizon, this.asked] = [horizon, asked];
  }

  /** The same tree with room for every node, laid out for `current`. @param {number} current */
  roomy(current) {
    const copy = new Outline(this.#recording);
    copy.fold(this.folding);
    [copy.#choices, copy.#isRoomy] = [this.#choices, true];
    [copy.horizon, copy.asked] = [this.horizon, this.asked];
    copy.arrange(current);
    return copy;
  }

  /** The node that stands for one in the tree. @param {number} node */
  standIn(node) {
    const { role, parent } = this.#recording;
    return role[node] === DEDUCE && this.#wantsFolding(parent[node]) ? parent[node] : node;
  }

  /** @param {number} node */
  #wantsFolding(node) {
    if (node === 0 || !this.#recording.hasChildren(node)) return false;
    if (this.#recording.end[node] > this.horizon) return false;
    const hasFailed = this.#recording.solutionsBelow[node] === 0;
    return (
      this.#choices.get(node) ??
      (this.folding === "all" || (this.folding === "failed" && hasFailed))
    );
  }

  /** @param {number} node */
  isFolded(node) {
    return this.#wantsFolding(node) && !this.#recording.holds(node, this.#heldOpen);
  }

  /** @param {number} node */
  #widthOf(node) {
    const recording = this.#recording;
    if (recording.role[node] === DEDUCE) return REFUSED_WIDTH;
    if (recording.role[node] === GROUP || node === this.asked) return NODE_WIDTH;
    if (!recording.isRefused(node))
      return this.isFolded(node) ? FOLDED_WIDTH : NODE_WIDTH + extraWidth(this.keywords.of(node));
    const isSpread = this.folding === "none" || this.#isRoomy;
    const crowd = isSpread ? 0 : recording.refusedChildren[recording.parent[node]];
    return REFUSED_WIDTH * Math.min(1, MOST_REFUSALS / crowd);
  }

  /** Lays the tree out so that `current` shows. @param {number} current */
  arrange(current) {
    const { parent, end, depth } = this.#recording;
    const nodes = Math.min(this.#recording.nodes, this.horizon);
    let held = parent[this.standIn(current)];
    while (held > 0 && !this.#wantsFolding(held)) held = parent[held];
    if (held === this.#heldOpen) return;
    this.#heldOpen = held;

    const shown = [];
    this.depth = 0;
    for (let node = 0; node < nodes; node = this.isFolded(node) ? end[node] : node + 1) {
      shown.push(node);
      this.depth = Math.max(this.depth, depth[node]);
    }
    this.#pack(shown.toReversed());

    const { x, left, right } = this;
    this.width = right[0] - left[0];
    x[0] = -left[0];
    for (const node of shown) {
      if (node > 0) x[node] += x[parent[node]];
      left[node] += x[node];
      right[node] += x[node];
    }
  }

  /**
   * Finds each node's `x` as seen from its parent, and its reach as seen from itself.
   * @param {number[]} backwards Each node after its children, and those from right to left.
   */
  #pack(backwards) {
    const [recording, { x, left, right }] = [this.#recording, this];
    /** For each depth, the siblings so far; the last of them is at 0. @type {(Contour | undefined)[]} */
    const rows = new Array(this.depth + 2).fill(undefined);
    for (const node of backwards) {
      const depth = recording.depth[node];
      const children = rows[depth + 1];
      const contour = children ?? new Contour();
      const width = this.#widthOf(node);
      [left[node], right[node]] = [-width / 2, width / 2];
      if (children) {
        const middle = x[node + 1] / 2;
        contour.shift -= middle;
        const end = Math.min(recording.end[node], this.horizon);
        for (let child = node + 1; child < end; child = recording.end[child]) {
          x[child] -= middle;
          left[node] = Math.min(left[node], x[child] + left[child]);
          right[node] = Math.max(right[node], x[child] + right[child]);
        }
      }
      contour.crown(width);

      const siblings = rows[depth];
      x[node] = siblings ? contour.approach(siblings) : 0;
      contour.shift += x[node];
      rows[depth] = siblings ? contour.join(siblings) : contour;
      rows[depth + 1] = undefined;
    }
  }
}
