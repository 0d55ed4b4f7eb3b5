// The tree as SVG, for one window onto it.
//
// Only what lies in the window is drawn, and nodes too close together to tell apart are thinned out,
// so a frame's cost follows the window's size and not the tree's.

import { clamp, counted, escaped, grouped } from "./dom.js";

/** @import { Outline } from "./outline.js" */
/** @import { Recording } from "./recording.js" */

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

/** @param {number} value */
const tenths = (value) => Math.round(value * 10) / 10;

export class Branches {
  #recording;
  #outline;
  #view;
  #step;
  /** How large nodes are, where 1 is their natural size. */
  #size;
  /** The steps of a path for each class of branch. @type {Map<string, string>} */
  #lines = new Map();
  #passed = "";
  #ahead = "";

  /** @param {Recording} recording @param {Outline} outline @param {View} view @param {number} step */
  constructor(recording, outline, view, step) {
    this.#recording = recording;
    this.#outline = outline;
    this.#view = view;
    this.#step = step;
    this.#size = clamp(Math.min(view.scale, view.level / 28), 0.3, 3);
  }

  markup() {
    this.#walk();
    // The current path goes on top of the other branches.
    const lines = [...this.#lines].sort(([a], [b]) => Number(a === "path") - Number(b === "path"));
    const paths = lines.map(([classes, steps]) => `<path class="branch ${classes}" d="${steps}"/>`);
    return `${paths.join("")}<g class="ahead">${this.#ahead}</g>${this.#passed}${this.#pointer()}`;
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
    const { nodes, end, parent, depth, solutionsBelow } = this.#recording;
    const [view, outline] = [this.#view, this.#outline];
    const current = this.#recording.node[this.#step];
    /** For each band of the window, where the last failed and the last fruitful node were drawn. */
    const lastDrawn = /** @type {Map<number, number>} */ (new Map());
    for (let node = 0; node < nodes; ) {
      const [x, y] = [this.#x(node), this.#y(node)];
      const [left, right] = [
        view.x + outline.left[node] * view.scale,
        view.x + outline.right[node] * view.scale,
      ];
      const isInSight = right > -20 && left < view.width + 20 && y < view.height + 20;
      const isOnPath = this.#recording.holds(node, current);
      const band =
        2 * Math.floor(depth[node] / Math.ceil(GRAIN / view.level)) +
        Math.sign(solutionsBelow[node]);
      // Everything beyond one side of the window counts as one spot.
      const spot = clamp(x, -40, view.width + 40);
      const isClear = Math.abs(spot - (lastDrawn.get(band) ?? Number.NEGATIVE_INFINITY)) >= GRAIN;
      if (y > -20 && (isClear || isOnPath)) {
        lastDrawn.set(band, spot);
        if (node > 0) this.#branch(parent[node], node, isOnPath);
        if (isInSight && spot === x && (isClear || node === current || view.level >= GRAIN))
          this.#draw(node);
      }
      const isWorthOpening = isOnPath || isClear || right - left >= GRAIN || y <= -20;
      node = isInSight && isWorthOpening && !outline.isFolded(node) ? node + 1 : end[node];
    }
  }

  /** @param {number} from @param {number} to @param {boolean} isOnPath */
  #branch(from, to, isOnPath) {
    const recording = this.#recording;
    let classes = recording.isRefused(to)
      ? "refused"
      : recording.solutionsBelow[to] > 0
        ? "fruitful"
        : "";
    if (recording.triedAt[to] > this.#step) classes += " ahead";
    if (isOnPath && recording.holds(to, recording.standing(this.#step))) classes = "path";
    const line = `M${this.#x(from)} ${this.#y(from)}L${this.#x(to)} ${this.#y(to)}`;
    this.#lines.set(classes, (this.#lines.get(classes) ?? "") + line);
  }

  /** @param {number} node */
  #draw(node) {
    const [classes, shape] = this.#shape(node);
    const at = `translate(${this.#x(node)} ${this.#y(node)}) scale(${this.#size.toFixed(2)})`;
    const markup = `<g class="node ${classes}" data-node="${node}" transform="${at}">${shape}</g>`;
    if (this.#recording.triedAt[node] > this.#step) this.#ahead += markup;
    else this.#passed += markup;
  }

  /** @param {number} node */
  #shape(node) {
    const recording = this.#recording;
    const hasRoom = this.#size >= 0.6;
    if (recording.isRefused(node)) {
      // The unpainted shape gives the pointer something to hit.
      const pad = '<polygon points="-7,-11 7,-11 7,11 -7,11" fill="none" pointer-events="all"/>';
      return ["refused", `${pad}<path d="M-4.5 -4.5l9 9m0-9l-9 9"/>`];
    }
    if (this.#outline.isFolded(node)) {
      const solutions = recording.solutionsBelow[node];
      const count = solutions < 1000 ? solutions : `${Math.floor(solutions / 1000)}k`;
      const label = `<text class="centred star" y="13" font-size="${solutions < 100 ? 12 : 10}">${count}</text>`;
      const triangle = '<polygon points="0,-10 17,16 -17,16"/>';
      return solutions > 0
        ? ["folded fruitful", triangle + (hasRoom ? label : "")]
        : ["folded", triangle];
    }
    if (recording.solutionNumber[node] > 0) return ["solution", `<path d="M${STAR}z"/>`];
    const word = hasRoom ? keyword(recording, node) : undefined;
    const font = word && word.length > 2 ? 9.5 : 12.5;
    const label = word
      ? `<text class="centred" y="${font * 0.35}" font-size="${font}">${escaped(word)}</text>`
      : "";
    const isMade = recording.holds(node, recording.standing(this.#step));
    return [isMade ? "accepted path" : "accepted", `<circle r="${RADIUS}"/>${label}`];
  }

  /** A ring around the node of this step. */
  #pointer() {
    const node = this.#recording.node[this.#step];
    const isFolded = this.#outline.isFolded(node);
    const reach = isFolded ? 22 : this.#recording.isRefused(node) ? 10 : RADIUS + 5;
    const y = this.#y(node) + (isFolded ? 7 * this.#size : 0);
    return `<circle class="here" data-here="${node}" cx="${this.#x(node)}" cy="${y}" r="${Math.max(reach * this.#size, 7)}"/>`;
  }
}

/**
 * A word that tells a move from its sibling and fits in a node, such as a column or a digit.
 * @param {Recording} recording @param {number} node
 */
function keyword(recording, node) {
  const { parent, end } = recording;
  const sibling = end[node] < end[parent[node]] ? end[node] : parent[node] + 1;
  if (node === 0 || sibling === node) return undefined;
  const [own, other] = [node, sibling].map((which) => recording.name(which).split(/[,:]?\s+/u));
  return own.findLast((word, at) => word !== other[at] && word.length <= 3);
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
