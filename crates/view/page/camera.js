// Pan and zoom, by mouse, wheel and touch.
//
// A camera frames its drawing by itself and follows the search, until the user zooms; from then on
// the scale is theirs.

import { clamp } from "./dom.js";

/** @import { Point } from "./recording.js" */

/** How far a pointer may move, in pixels, and still be a click. */
const SLOP = 5;
/** The offsets of a shadow at the left, the top, the right and the bottom. */
const SHADOWS = ["9px 0", "0 9px", "-9px 0", "0 -9px"];
/** So many pixels of a drawing's edge are blank. */
const BLANK_MARGIN = 8;

export class Camera {
  /** Where the drawing's origin is in the element, in pixels. */
  x = 0;
  y = 0;
  scale = 1;
  /** The scale at which everything shows. */
  fitting = 1;
  /** @type {"automatic" | "whole" | "manual"} */
  mode = "automatic";
  width = 0;
  height = 0;
  /** @type {(point: Point, isSecond: boolean) => void} */
  onClick = () => {};
  /** The drawing's size at a scale. @type {(scale: number) => Point} */
  #measure;
  #onChange;
  #svg;
  /** @type {Map<number, Point>} */
  #pointers = new Map();
  /** @type {{point: Point, travel: number} | null} */
  #press = null;
  /** Where the current move is, as shares of the drawing's size. @type {Point} */
  #followed = [0.5, 0.5];
  #lastClick = { time: Number.NEGATIVE_INFINITY, x: 0, y: 0 };

  /**
   * @param {SVGSVGElement} svg
   * @param {(scale: number) => Point} measure
   * @param {(isResized: boolean) => void} onChange
   */
  constructor(svg, measure, onChange) {
    this.#svg = svg;
    this.#measure = measure;
    this.#onChange = onChange;
    const resize = () => ([this.width, this.height] = [svg.clientWidth, svg.clientHeight]);
    resize();
    new ResizeObserver(() => {
      resize();
      onChange(true);
    }).observe(svg.parentElement ?? svg);

    /** @param {MouseEvent} event @returns {Point} */
    const spot = (event) => {
      const { left, top } = svg.getBoundingClientRect();
      return [event.clientX - left, event.clientY - top];
    };
    svg.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      svg.setPointerCapture(event.pointerId);
      this.#pointers.set(event.pointerId, spot(event));
      this.#press = this.#pointers.size === 1 ? { point: spot(event), travel: 0 } : null;
    });
    svg.addEventListener("pointermove", (event) => this.#drag(event.pointerId, spot(event)));
    svg.addEventListener("pointerup", (event) => this.#release(event));
    svg.addEventListener("pointercancel", (event) => this.#pointers.delete(event.pointerId));
    /** @param {WheelEvent} event */
    const wheel = (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
      this.zoom(Math.exp(-clamp(pixels * (event.ctrlKey ? 4 : 1), -150, 150) / 400), spot(event));
    };
    svg.addEventListener("wheel", wheel, { passive: false });
  }

  /** @param {number} id @param {Point} to */
  #drag(id, to) {
    const from = this.#pointers.get(id);
    if (!from) return;
    this.#pointers.set(id, to);
    const other = [...this.#pointers.values()].find((point) => point !== to);
    if (other) {
      const reach = (/** @type {Point} */ [x, y]) => Math.hypot(x - other[0], y - other[1]) + 1;
      this.zoom(reach(to) / reach(from), other);
      return;
    }
    const [right, down] = [to[0] - from[0], to[1] - from[1]];
    if (this.#press) this.#press.travel += Math.hypot(right, down);
    if (!this.#press || this.#press.travel > SLOP) this.pan(right, down);
  }

  /** @param {PointerEvent} event */
  #release({ pointerId, timeStamp: time, clientX: x, clientY: y }) {
    if (!this.#pointers.delete(pointerId) || !this.#press || this.#press.travel > SLOP) return;
    const last = this.#lastClick;
    const isSecond = time - last.time < 400 && Math.hypot(x - last.x, y - last.y) <= 2 * SLOP;
    this.#lastClick = { time: isSecond ? Number.NEGATIVE_INFINITY : time, x, y };
    this.onClick(this.#press.point, isSecond);
  }

  /** @param {number} right @param {number} down */
  pan(right, down) {
    const [width, height] = this.#measure(this.scale);
    // Some of the drawing always stays in sight.
    this.x = clamp(this.x + right, 60 - width, this.width - 60);
    this.y = clamp(this.y + down, 60 - height, this.height - 60);
    this.mode = "manual";
    this.#onChange(false);
  }

  /** @param {number} factor @param {Point} [around] */
  zoom(factor, [x, y] = [this.width / 2, this.height / 2]) {
    const before = this.#measure(this.scale);
    this.scale = this.#bounded(this.scale * factor);
    const after = this.#measure(this.scale);
    this.x = x - ((x - this.x) * after[0]) / before[0];
    this.y = y - ((y - this.y) * after[1]) / before[1];
    this.pan(0, 0);
  }

  /** @param {number} scale */
  #bounded(scale) {
    return clamp(scale, 0.7 * Math.min(this.fitting, 1), 3 * Math.max(this.fitting, 1));
  }

  /** Zooms, and keeps the current move in sight. @param {number} factor */
  zoomOnMove(factor) {
    const [[width, height], [across, down]] = [this.#measure(this.scale), this.#followed];
    const [x, y] = [this.x + across * width, this.y + down * height];
    this.zoom(factor, [clamp(x, 0, this.width), clamp(y, 0, this.height)]);
    this.#onChange(true);
  }

  /** Shades each edge beyond which the drawing goes on, and tells whether there is one. */
  markCropping() {
    const [width, height] = this.#measure(this.scale);
    const overhang = [-this.x, -this.y, this.x + width - this.width, this.y + height - this.height];
    const shadows = SHADOWS.filter((_, edge) => overhang[edge] > BLANK_MARGIN);
    this.#svg.style.boxShadow = shadows.map((it) => `inset ${it} 8px -8px var(--line)`).join();
    return Math.max(...overhang) > 1;
  }

  showWhole() {
    this.mode = "whole";
    this.#onChange(true);
  }

  /**
   * Settles the scale.
   * @param {number} fitting The scale at which everything shows.
   * @param {number} legible The least scale that the camera picks by itself.
   */
  choose(fitting, legible) {
    this.fitting = fitting;
    if (this.mode === "whole") this.scale = fitting;
    if (this.mode === "automatic") this.scale = Math.max(fitting, legible);
    if (this.mode === "manual") this.scale = this.#bounded(this.scale);
  }

  /** Brings a point into sight. @param {Point} point In pixels from the drawing's origin. */
  follow([x, y]) {
    const [width, height] = this.#measure(this.scale);
    this.#followed = [x / width, y / height];
    this.x = this.#along(this.x, x, width, this.width);
    this.y = this.#along(this.y, y, height, this.height);
  }

  /** @param {number} origin @param {number} point @param {number} size @param {number} room */
  #along(origin, point, size, room) {
    const isManual = this.mode === "manual";
    if (size <= room + 1 && !isManual) return (room - size) / 2;
    const margin = Math.min(isManual ? 26 * this.scale : 70, room / 4);
    const shown = origin + point;
    const moved = shown < margin || shown > room - margin ? room / 2 - point : origin;
    return isManual ? moved : clamp(moved, room - size, 0);
  }
}
