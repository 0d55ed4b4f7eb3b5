// The tree as SVG, for one window onto it.
//
// Only what lies in the window is drawn, and nodes too close together to tell apart are thinned out,
// so a frame's cost follows the window's size and not the tree's.

import { clamp, counted, escaped, grouped } from "./dom.js";
import { extraWidth } from "./keywords.js";
import { DEDUCE, GROUP } from "./recording.js";

/** @import { Outline } from "./outline.js" */
/** @import { Point, Recording } from "./recording.js" */

/**
 * @typedef {object} View
 * @property {number} x Where the left end of the tree lies, in pixels.
 * @property {number} y Where the root lies.
 * @property {number} scale Pixels for each unit of the outline.
 * @property {number} level Pixels from one depth to the next.
 * @property {number} width
 * @property {number} height
 * @property {boolean} [isWhole] Whether every node is drawn, however close to another.
 */

const RADIUS = 11;
/** The least distance between two nodes that are both drawn, in pixels. */
const GRAIN = 7;
const STAR = Array.from({ length: 10 }, (_, point) => {
  const [angle, reach] = [(point * Math.PI) / 5, point % 2 ? 6.5 : 15];
  return `${(Math.sin(angle) * reach).toFixed(1)} ${(-Math.cos(angle) * reach).toFixed(1)}`;
}).join("L");

/** Nodes that are smaller than this are specks, which share a few paths instead of an element each. */
const SMALLEST_SIZE = 0.45;
const SPECKS = {
  accepted: "m-2 -2h4v4h-4z",
  refused: "m-2 -2l4 4m0 -4l-4 4",
  solution: "m0 -5l4 5l-4 5l-4 -5z",
  folded: "m0 -2l3 6h-6z",
  deduced: "m0 -3l3 3l-3 3l-3 -3z",
};

/** @param {number} value */
const tenths = (value) => Math.round(value * 10) / 10;

export class Branches {
  #recording;
  #outline;
  #view;
  #step;
  /** The node of the step, and the last move that stands. */
  #current;
  #standing;
  /** How large nodes are, where 1 is their natural size. */
  #size;
  /** The steps of a path for each class of branch or speck. @type {Map<string, string>} */
  #paths = new Map();
  #currentPath = "";
  #passed = "";
  #ahead = "";
  /** @type {{node: number, x: number, y: number}[]} */
  #drawn = [];

  /** @param {Recording} recording @param {Outline} outline @param {View} view @param {number} step */
  constructor(recording, outline, view, step) {
    this.#recording = recording;
    this.#outline = outline;
    this.#view = view;
    this.#step = step;
    this.#current = outline.standIn(outline.asked || recording.node[step]);
    this.#standing = recording.standing(step);
    this.#size = clamp(Math.min(view.scale, view.level / 28), 0.3, 3);
    this.#walk();
  }

  markup() {
    const paths = [...this.#paths].map(
      ([classes, steps]) => `<path class="${classes}" d="${steps}"/>`,
    );
    const path = `<path class="branch path" d="${this.#currentPath}"/>`;
    return `${paths.join("")}<g class="ahead">${this.#ahead}</g>${path}${this.#passed}${this.#pointer()}`;
  }

  /** The drawn node that is nearest to a point, if one is near enough to be meant. @param {Point} point */
  nodeAt([pointX, pointY]) {
    let [nearest, least] = [-1, Math.max(20 * this.#size, 16)];
    for (const { node, x, y } of this.#drawn) {
      const distance = Math.hypot(x - pointX, y - pointY);
      if (distance < least) [nearest, least] = [node, distance];
    }
    return nearest < 0 ? undefined : nearest;
  }

  /** @param {number} node */
  #x(node) {
    return tenths(this.#view.x + this.#outline.x[node] * this.#view.scale);
  }

  /** @param {number} node */
  #y(node) {
    return tenths(this.#view.y + this.#recording.depth[node] * this.#view.level);
  }

  #walk() {
    const { end, parent, depth, deepest, solutionsBelow } = this.#recording;
    const [view, outline] = [this.#view, this.#outline];
    const nodes = Math.min(this.#recording.nodes, outline.horizon);
    // A band is the failed, or the fruitful, nodes of levels that lie within a grain of each other.
    const levelsPerBand = Math.ceil(GRAIN / view.level);
    /** @param {number} node @param {number} level */
    const band = (node, level) =>
      2 * Math.floor(level / levelsPerBand) + Math.sign(solutionsBelow[node]);
    const spacing = Math.max(GRAIN, 14 * this.#size);
    const lastDrawn = new Float64Array(band(0, outline.depth) + 2).fill(-1e9);

    for (let node = 0; node < nodes; ) {
      const x = this.#x(node);
      const y = this.#y(node);
      const left = view.x + outline.left[node] * view.scale;
      const right = view.x + outline.right[node] * view.scale;
      const isInSight = right > -20 && left < view.width + 20 && y < view.height + 20;
      const isWanted = view.isWhole || this.#recording.holds(node, this.#current);
      // Everything beyond one side of the window counts as one spot.
      const spot = clamp(x, -40, view.width + 40);
      const isClear = Math.abs(spot - lastDrawn[band(node, depth[node])]) >= spacing;
      if (y > -20 && (isClear || isWanted)) {
        lastDrawn[band(node, depth[node])] = spot;
        if (node > 0) this.#branch(parent[node], node);
        if (isInSight && spot === x) this.#draw(node, x, y);
      }
      // A narrow subtree is worth a look only if nothing near it reaches as deep.
      const bottom = band(node, Math.min(deepest[node], outline.depth));
      const addsDetail = right - left >= GRAIN || Math.abs(spot - lastDrawn[bottom]) >= GRAIN;
      const isOpen = isInSight && (isWanted || addsDetail) && !outline.isFolded(node);
      node = isOpen ? node + 1 : end[node];
    }
  }

  /** @param {string} classes @param {string} steps */
  #extend(classes, steps) {
    this.#paths.set(classes, (this.#paths.get(classes) ?? "") + steps);
  }

  /** @param {number} from @param {number} to */
  #branch(from, to) {
    const recording = this.#recording;
    let classes = "branch";
    const isAsked = to === this.#outline.asked;
    // Dashes are slow to paint, so they are kept to where they can be seen.
    const isNear = this.#size >= SMALLEST_SIZE && Math.abs(this.#x(from) - this.#x(to)) < 300;
    if (recording.isRefused(to) && isNear && !isAsked) classes += " refused";
    if (recording.solutionsBelow[to] > 0 && !isAsked) classes += " fruitful";
    if (recording.triedAt[to] > this.#step) classes += " ahead";
    const line = `M${this.#x(from)} ${this.#y(from)}L${this.#x(to)} ${this.#y(to)}`;
    if (recording.holds(to, this.#standing)) this.#currentPath += line;
    else this.#extend(classes, line);
  }

  /** @param {number} node @param {number} x @param {number} y */
  #draw(node, x, y) {
    if (node > 0 && node === this.#outline.asked) return;
    this.#drawn.push({ node, x, y });
    const isAhead = this.#recording.triedAt[node] > this.#step;
    const kind = this.#kind(node);
    if (this.#size < SMALLEST_SIZE) {
      this.#extend(`speck ${kind}${isAhead ? " ahead" : ""}`, `M${x} ${y}${SPECKS[kind]}`);
      return;
    }
    const [extra, shape] = this.#shape(node, kind);
    const at = `translate(${x} ${y}) scale(${this.#size.toFixed(2)})`;
    const markup = `<g class="node ${kind} ${extra}" data-node="${node}" transform="${at}">${shape}</g>`;
    if (isAhead) this.#ahead += markup;
    else this.#passed += markup;
  }

  /** @param {number} node @returns {keyof typeof SPECKS} */
  #kind(node) {
    if (this.#recording.isRefused(node)) return "refused";
    if ([DEDUCE, GROUP].includes(this.#recording.role[node])) return "deduced";
    if (this.#outline.isFolded(node)) return "folded";
    return this.#recording.solutionNumber[node] > 0 ? "solution" : "accepted";
  }

  /** A further class for a node, and its markup. @param {number} node @param {keyof typeof SPECKS} kind */
  #shape(node, kind) {
    const recording = this.#recording;
    if (kind === "refused") {
      // A dot under the cross says that a chain of deductions is folded there.
      const dot = this.#outline.isFolded(node) ? '<circle cy="10" r="1.5"/>' : "";
      return ["", `<path d="M-4.5 -4.5l9 9m0-9l-9 9"/>${dot}`];
    }
    if (recording.role[node] === DEDUCE) return ["", '<path d="M0 -7l7 7l-7 7l-7 -7z"/>'];
    if (kind === "deduced") {
      const count = inscription(abridged(recording.end[node] - node - 1), "", 0);
      return ["group", `<path d="M0 -14l14 14l-14 14l-14 -14z"/>${count}`];
    }
    if (kind === "solution") return ["", `<path d="M${STAR}z"/>`];
    if (kind === "folded") {
      const [solutions, triangle] = [
        recording.solutionsBelow[node],
        '<polygon points="0,-10 17,16 -17,16"/>',
      ];
      if (solutions === 0) return ["", triangle];
      return ["fruitful", triangle + inscription(abridged(solutions), "star", 8.5)];
    }
    const isMade = recording.holds(node, this.#standing);
    const word = this.#outline.keywords.of(node);
    const width = 2 * RADIUS + extraWidth(word);
    const shape =
      width > 2 * RADIUS
        ? `<rect x="${-width / 2}" y="${-RADIUS}" width="${width}" height="${2 * RADIUS}" rx="${RADIUS}"/>`
        : `<circle r="${RADIUS}"/>`;
    return [isMade ? "path" : "", shape + (word ? inscription(word, "", 0) : "")];
  }

  /** A ring around the node of this step, or around a question mark in its place. */
  #pointer() {
    const { asked } = this.#outline;
    if (asked) {
      const at = `translate(${this.#x(asked)} ${this.#y(asked)}) scale(${Math.max(this.#size, 0.7)})`;
      return `<g transform="${at}"><circle class="paper" r="${RADIUS}"/><circle class="here" r="${RADIUS}"/>${inscription("?", "strong", 0)}</g>`;
    }
    const [node, kind] = [this.#current, this.#kind(this.#current)];
    const isFolded = kind === "folded";
    const isSmall = kind === "refused" || this.#recording.role[node] === DEDUCE;
    const reach = Math.max((isFolded ? 22 : isSmall ? 10 : RADIUS + 5) * this.#size, 7);
    const extra = kind === "accepted" ? extraWidth(this.#outline.keywords.of(node)) : 0;
    const half = reach + (extra * this.#size) / 2;
    const y = this.#y(node) + (isFolded ? 7 * this.#size : 0);
    return `<rect class="here" x="${this.#x(node) - half}" y="${y - reach}" width="${2 * half}" height="${2 * reach}" rx="${reach}"/>`;
  }
}

/** A few characters inside a node. @param {string} text @param {string} classes @param {number} y */
function inscription(text, classes, y) {
  const size = text.length > 2 ? 9.5 : 12.5;
  return `<text class="centred ${classes}" y="${tenths(y + 0.35 * size)}" font-size="${size}">${escaped(text)}</text>`;
}

/** @param {number} count */
function abridged(count) {
  return count < 1000 ? String(count) : `${Math.floor(count / 1000)}k`;
}

/** What a node's tooltip says. @param {Recording} recording @param {number} node */
export function describe(recording, node) {
  const name = recording.name(node);
  if (recording.role[node] === GROUP) return name;
  if (recording.isRefused(node) || recording.role[node] === DEDUCE)
    return `${name}: ${recording.reason(node)}`;
  if (recording.solutionNumber[node] > 0)
    return `${name}: solution ${grouped(recording.solutionNumber[node])}`;
  const attempts = counted(
    recording.attempts[recording.end[node] - 1] - recording.attempts[node],
    "attempt",
  );
  return `${name}: ${attempts} and ${counted(recording.solutionsBelow[node], "solution")} below it`;
}
