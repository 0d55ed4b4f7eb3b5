// The tree's panel: its camera, its clicks and its tooltips.

import { Branches, describe } from "./branches.js";
import { Camera } from "./camera.js";
import { clamp, element } from "./dom.js";
import { Outline } from "./outline.js";

/** @import { Folding } from "./outline.js" */
/** @import { Point, Recording } from "./recording.js" */

/** The space around the tree, and the least and the most from one depth to the next at scale 1. */
const [BORDER, LOWEST_LEVEL, HIGHEST_LEVEL] = [30, 36, 110];
/** The longest side of a saved tree, in pixels. */
const LARGEST_SAVED = 30_000;

export class Tree {
  #recording;
  #outline;
  #goTo;
  #svg = element("tree", SVGSVGElement);
  #step = 0;
  /** @type {Branches | undefined} */
  #branches;

  /** @param {Recording} recording @param {(step: number) => void} goTo */
  constructor(recording, goTo) {
    this.#recording = recording;
    this.#goTo = goTo;
    this.#outline = new Outline(recording);
    this.camera = new Camera(
      this.#svg,
      (scale) => this.#measure(scale),
      (isResized) => this.#draw(isResized),
    );

    /** @type {number | undefined} */
    let clicked;
    this.camera.onClick = (point, isSecond) => {
      // The first click may have moved the tree, so the second means the same node wherever it lands.
      if (!isSecond) clicked = this.#branches?.nodeAt(point);
      if (clicked === undefined) return;
      if (isSecond) this.toggle(clicked);
      else goTo(recording.triedAt[clicked] + Math.sign(recording.solutionNumber[clicked]));
    };
    const canvas = element("tree-canvas", HTMLElement);
    canvas.addEventListener("pointermove", ({ clientX, clientY }) => {
      const { left, top } = canvas.getBoundingClientRect();
      const node = this.#branches?.nodeAt([clientX - left, clientY - top]);
      canvas.title = node === undefined ? "" : describe(recording, node);
    });
    const folding = element("folding", HTMLSelectElement);
    folding.value = this.#outline.folding;
    folding.addEventListener("change", () => {
      this.#outline.fold(/** @type {Folding} */ (folding.value));
      this.show(this.#step);
    });
  }

  /** @param {number} step */
  show(step) {
    this.#step = step;
    this.#outline.arrange(this.#recording.node[step]);
    this.#draw(true);
  }

  /** Folds or unfolds a node, or the parent of a leaf, and goes there. @param {number} chosen */
  toggle(chosen) {
    const node = this.#recording.hasChildren(chosen) ? chosen : this.#recording.parent[chosen];
    this.#outline.toggle(node);
    this.#goTo(this.#recording.triedAt[node]);
  }

  /** The whole tree, folded as it is now. */
  drawing() {
    const outline = this.#outline;
    const scale = Math.min(1, LARGEST_SAVED / outline.width);
    const level = Math.min(64, LARGEST_SAVED / Math.max(outline.depth, 1));
    const [width, height] = [outline.width * scale, outline.depth * level].map((side) =>
      Math.ceil(side + 2 * BORDER),
    );
    const view = { x: BORDER, y: BORDER, scale, level, width, height };
    return {
      markup: new Branches(this.#recording, outline, view, this.#step).markup(),
      width,
      height,
    };
  }

  /** The pixels from one depth to the next. It fills the height, unless that is too tight. @param {number} scale */
  #level(scale) {
    const filling =
      Math.max(this.camera.height - 2.3 * BORDER, 1) / Math.max(this.#outline.depth, 1);
    return Math.max(Math.min(filling, HIGHEST_LEVEL * Math.max(scale, 1)), LOWEST_LEVEL * scale);
  }

  /** @param {number} scale @returns {Point} */
  #measure(scale) {
    const { width, depth } = this.#outline;
    return [width * scale + BORDER, depth * this.#level(scale) + 2.3 * BORDER];
  }

  /** @param {boolean} follow */
  #draw(follow) {
    const [camera, outline, node] = [this.camera, this.#outline, this.#recording.node[this.#step]];
    if (follow) {
      const across = (camera.width - BORDER) / outline.width;
      const down = (camera.height - 2.3 * BORDER) / LOWEST_LEVEL / Math.max(outline.depth, 1);
      const fitting = clamp(Math.min(across, down), 1e-6, Math.max(1.15, camera.height / 420));
      // A tree that is too deep to show whole may as well be easy to read.
      camera.choose(
        fitting,
        clamp(down < 0.62 ? across : 0, 0.62, Math.max(0.9, camera.height / 540)),
      );
      const x = BORDER / 2 + outline.x[node] * camera.scale;
      camera.follow([x, BORDER + this.#recording.depth[node] * this.#level(camera.scale)]);
    }
    const { scale, width, height } = camera;
    const view = {
      x: camera.x + BORDER / 2,
      y: camera.y + BORDER,
      scale,
      level: this.#level(scale),
      width,
      height,
    };
    this.#branches = new Branches(this.#recording, outline, view, this.#step);
    this.#svg.innerHTML = this.#branches.markup();
  }
}
