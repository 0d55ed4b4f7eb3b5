// The tree as SVG, for one window onto it.
//
// Only what lies in the window is drawn, and nodes too close together to tell apart are thinned out,
// so a frame's cost follows the window's size and not the tree's.

import { clamp, counted, escaped, grouped } from "./dom.js";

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
};

/** @param {number} value */
const tenths = (value) => Math.round(value * 10) / 10;

export class Branches {
  #recording;
  #outline;
  #view;
  #step;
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
    const { nodes, end, parent, depth, deepest, solutionsBelow } = this.#recording;
    const [view, outline] = [this.#view, this.#outline];
    const current = this.#recording.node[this.#step];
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
      const isOnPath = this.#recording.holds(node, current);
      // Everything beyond one side of the window counts as one spot.
      const spot = clamp(x, -40, view.width + 40);
      const isClear = Math.abs(spot - lastDrawn[band(node, depth[node])]) >= spacing;
      if (y > -20 && (isClear || isOnPath)) {
        lastDrawn[band(node, depth[node])] = spot;
        if (node > 0) this.#branch(parent[node], node);
        if (isInSight && spot === x) this.#draw(node, x, y);
      }
      // A narrow subtree is worth a look only if nothing near it reaches as deep.
      const bottom = band(node, Math.min(deepest[node], outline.depth));
      const addsDetail = right - left >= GRAIN || Math.abs(spot - lastDrawn[bottom]) >= GRAIN;
      const isOpen = isInSight && (isOnPath || addsDetail) && !outline.isFolded(node);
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
    // Dashes are slow to paint, so they are kept to where they can be seen.
    const isNear = this.#size >= SMALLEST_SIZE && Math.abs(this.#x(from) - this.#x(to)) < 300;
    if (recording.isRefused(to) && isNear) classes += " refused";
    if (recording.solutionsBelow[to] > 0) classes += " fruitful";
    if (recording.triedAt[to] > this.#step) classes += " ahead";
    const line = `M${this.#x(from)} ${this.#y(from)}L${this.#x(to)} ${this.#y(to)}`;
    if (recording.holds(to, recording.standing(this.#step))) this.#currentPath += line;
    else this.#extend(classes, line);
  }

  /** @param {number} node @param {number} x @param {number} y */
  #draw(node, x, y) {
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
    if (this.#outline.isFolded(node)) return "folded";
    return this.#recording.solutionNumber[node] > 0 ? "solution" : "accepted";
  }

  /** A further class for a node, and its markup. @param {number} node @param {keyof typeof SPECKS} kind */
  #shape(node, kind) {
    const recording = this.#recording;
    if (kind === "refused") return ["", '<path d="M-4.5 -4.5l9 9m0-9l-9 9"/>'];
    if (kind === "solution") return ["", `<path d="M${STAR}z"/>`];
    if (kind === "folded") {
      const [solutions, triangle] = [
        recording.solutionsBelow[node],
        '<polygon points="0,-10 17,16 -17,16"/>',
      ];
      if (solutions === 0) return ["", triangle];
      const count = solutions < 1000 ? String(solutions) : `${Math.floor(solutions / 1000)}k`;
      return ["fruitful", triangle + inscription(count, "star", 8.5)];
    }
    const isMade = recording.holds(node, recording.standing(this.#step));
    const word = keyword(recording, node);
    return [isMade ? "path" : "", `<circle r="${RADIUS}"/>${word ? inscription(word, "", 0) : ""}`];
  }

  /** A ring around the node of this step. */
  #pointer() {
    const node = this.#recording.node[this.#step];
    const isFolded = this.#outline.isFolded(node);
    const reach = isFolded ? 22 : this.#recording.isRefused(node) ? 10 : RADIUS + 5;
    const y = this.#y(node) + (isFolded ? 7 * this.#size : 0);
    return `<circle class="here" cx="${this.#x(node)}" cy="${y}" r="${Math.max(reach * this.#size, 7)}"/>`;
  }
}

/** A few characters inside a node. @param {string} text @param {string} classes @param {number} y */
function inscription(text, classes, y) {
  const size = text.length > 2 ? 9.5 : 12.5;
  return `<text class="centred ${classes}" y="${tenths(y + 0.35 * size)}" font-size="${size}">${escaped(text)}</text>`;
}

/**
 * A word that tells a move from its sibling and fits in a node, such as a column or a digit.
 * @param {Recording} recording @param {number} node
 */
function keyword(recording, node) {
  const { parent, end } = recording;
  if (node === 0) return undefined;
  const sibling = end[node] < end[parent[node]] ? end[node] : parent[node] + 1;
  const pair = [node, sibling === node ? parent[node] : sibling];
  const [own, other] = pair.map((which) => recording.name(which).split(/[,:]?\s+/u));
  const telling = own.filter((word, at) => word !== other[at]);
  if (telling.length > 2 || telling.some((word) => /[()[\]]/u.test(word))) return undefined;
  // A name can be shortened, but part of a number would mislead.
  return (
    telling.findLast((word) => word.length <= 3) ??
    telling.at(-1)?.match(/^\p{L}{3}(?=\p{L}+$)/u)?.[0]
  );
}

/** What a node's tooltip says. @param {Recording} recording @param {number} node */
export function describe(recording, node) {
  const name = recording.name(node);
  if (recording.isRefused(node)) return `${name}: ${recording.reason(node)}`;
  if (recording.solutionNumber[node] > 0)
    return `${name}: solution ${grouped(recording.solutionNumber[node])}`;
  const attempts = counted(recording.end[node] - node - 1, "attempt");
  return `${name}: ${attempts} and ${counted(recording.solutionsBelow[node], "solution")} below it`;
}
