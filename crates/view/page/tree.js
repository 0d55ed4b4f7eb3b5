// The tree's panel: its camera, its clicks and its tooltips.

import { Branches, describe } from "./branches.js";
import { Camera } from "./camera.js";
import { clamp, element } from "./dom.js";
import { IS_COMPARED, Outline, SMALL_TREE } from "./outline.js";

/** @import { Folding } from "./outline.js" */
/** @import { Moment, Point, Recording } from "./recording.js" */

/** The space around the tree, and the least and the most from one depth to the next at scale 1. */
const [BORDER, LOWEST_LEVEL, HIGHEST_LEVEL] = [30, 36, 110];
/** A small tree that fits at this scale is shown whole. */
const SMALLEST_WHOLE = 0.46;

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

    /** @type {{node: number, wasFolded: boolean} | undefined} */
    let clicked;
    this.camera.onClick = (point, isSecond) => {
      // The first click may have moved or folded the tree, so the second goes by what the first saw.
      if (isSecond) {
        if (clicked) this.#fold(clicked.node, !clicked.wasFolded);
        return;
      }
      const node = this.#branches?.nodeAt(point);
      clicked = node === undefined ? undefined : this.#foldable(node);
      if (node !== undefined) goTo(recording.stepOf(node));
    };
    const canvas = element("tree-canvas", HTMLElement);
    canvas.addEventListener("pointermove", ({ clientX, clientY }) => {
      const { left, top } = canvas.getBoundingClientRect();
      const node = this.#branches?.nodeAt([clientX - left, clientY - top]);
      const isSecret = node !== undefined && recording.end[node] > this.#outline.horizon;
      if (isSecret) canvas.title = recording.name(node);
      else canvas.title = node === undefined ? "" : describe(recording, node);
    });
    const folding = element("folding", HTMLSelectElement);
    folding.value = this.#outline.folding;
    folding.addEventListener("change", () => {
      this.#outline.fold(/** @type {Folding} */ (folding.value));
      // A scale that suited the old shape says nothing about the new.
      if (this.camera.mode === "manual") this.camera.mode = "automatic";
      this.#arrange();
    });
  }

  /** @param {Moment} moment */
  show(moment) {
    this.#step = moment.step;
    this.#outline.conceal(moment);
    this.#arrange();
  }

  #current() {
    return this.#outline.asked || this.#recording.node[this.#step];
  }

  #arrange() {
    this.#outline.arrange(this.#current());
    this.#draw(true);
  }

  /** Folds or unfolds a node, or the parent of a leaf, and goes there. @param {number} chosen */
  toggle(chosen) {
    const { node, wasFolded } = this.#foldable(chosen);
    this.#fold(node, !wasFolded);
  }

  /** @param {number} chosen */
  #foldable(chosen) {
    const node = this.#recording.hasChildren(chosen) ? chosen : this.#recording.parent[chosen];
    return { node, wasFolded: this.#outline.isFolded(node) };
  }

  /** @param {number} node @param {boolean} isFolded */
  #fold(node, isFolded) {
    const recording = this.#recording;
    this.#outline.choose(node, isFolded);
    const isWithin = recording.holds(node, recording.node[this.#step]);
    this.#goTo(isWithin && recording.holdsDeductions(node) ? this.#step : recording.triedAt[node]);
  }

  /** The whole tree, folded as it is now, with every node. */
  drawing() {
    const [outline, level] = [this.#outline.roomy(this.#current()), 64];
    const [width, height] = [outline.width, outline.depth * level].map((side) =>
      Math.ceil(side + 2 * BORDER),
    );
    const view = { x: BORDER, y: BORDER, scale: 1, level, width, height, isWhole: true };
    return {
      markup: new Branches(this.#recording, outline, view, this.#step).markup(),
      width,
      height,
    };
  }

  /** The space above the root, which is less in a low panel. */
  #top() {
    return clamp(this.camera.height / 10, BORDER / 2, BORDER);
  }

  /** The pixels from one depth to the next. It fills the height, unless that is too tight. @param {number} scale */
  #level(scale) {
    const filling =
      Math.max(this.camera.height - 2.3 * this.#top(), 1) / Math.max(this.#outline.depth, 1);
    return Math.max(Math.min(filling, HIGHEST_LEVEL * Math.max(scale, 1)), LOWEST_LEVEL * scale);
  }

  /** @param {number} scale @returns {Point} */
  #measure(scale) {
    const { width, depth } = this.#outline;
    return [width * scale + BORDER, depth * this.#level(scale) + 2.3 * this.#top()];
  }

  /** @param {boolean} follow */
  #draw(follow) {
    const [camera, outline] = [this.camera, this.#outline];
    const node = outline.standIn(this.#current());
    if (follow) {
      const across = (camera.width - BORDER) / outline.width;
      const down = (camera.height - 2.3 * this.#top()) / LOWEST_LEVEL / Math.max(outline.depth, 1);
      const fitting = clamp(Math.min(across, down), 1e-6, Math.max(1.15, camera.height / 420));
      // A tree that is too deep to show whole may as well be easy to read.
      const easy = clamp(down < 0.62 ? across : 0, 0.62, Math.max(0.9, camera.height / 540));
      const isWhole =
        IS_COMPARED || (this.#recording.nodes <= SMALL_TREE && fitting >= SMALLEST_WHOLE);
      camera.choose(fitting, isWhole ? 0 : easy);
      const x = BORDER / 2 + outline.x[node] * camera.scale;
      camera.follow([x, this.#top() + this.#recording.depth[node] * this.#level(camera.scale)]);
    }
    const { scale, width, height } = camera;
    const view = {
      x: camera.x + BORDER / 2,
      y: camera.y + this.#top(),
      scale,
      level: this.#level(scale),
      width,
      height,
    };
    this.#branches = new Branches(this.#recording, outline, view, this.#step);
    this.#svg.innerHTML = this.#branches.markup();
    camera.markCropping();
  }
}
