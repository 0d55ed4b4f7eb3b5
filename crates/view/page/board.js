// The state at one step: ready-made glyphs on a backdrop, and outlines for the move being tried.
//
// The board keeps a trail of what each move overwrote. To reach any other node it takes moves back
// as far as the common ancestor and makes the rest, then redraws only the places that differ.

import { Camera } from "./camera.js";
import { clamp, element, setText } from "./dom.js";
import { ACCEPT, DEDUCE, REFUTE, REJECT, SOLUTION, UNDO } from "./recording.js";

/** @import { Backdrop, Point, Recording } from "./recording.js" */
/** @typedef {{glyph: number, from: number, look: string}} Mark `from` is a place, or -1; `look` a class. */

const HEADINGS = { board: "Board", graph: "Graph", table: "Table" };
/** The least scale at which each kind can still be made out. */
const LEGIBLE = { board: 0.12, graph: 0.25, table: 0.45 };
/** More conflicts than this get no lines, which would hide the board. */
const MOST_CONFLICT_LINES = 4;
/** The numbers of rows and columns aim at this size in pixels, within these sizes in the drawing. */
const [RULER_PIXELS, SMALLEST_RULER, LARGEST_RULER] = [12, 12, 28];

export class Board {
  #recording;
  #scene;
  #node = 0;
  /** @type {Map<number, Mark | undefined>} */
  #marks = new Map();
  /** For each move made, the marks that it overwrote. @type {[number, Mark | undefined][][]} */
  #trail = [];
  /** @type {Set<number>} */
  #touched = new Set();
  /** @type {Map<number, {holder: Element, mark: Mark}>} */
  #drawn = new Map();
  /** @type {Point} */
  #focus = [0, 0];

  /** @param {Recording} recording @param {Backdrop} scene */
  constructor(recording, scene) {
    this.#recording = recording;
    this.#scene = scene;
    setText("board-heading", HEADINGS[scene.kind]);
    const svg = element("board", SVGSVGElement);
    svg.innerHTML = `<g id="stage">${scene.under}<path id="route" class="${scene.route}"/><g id="highlights"></g>
<g id="marks"></g>${scene.over}<g id="crosses"></g></g>`;
    const [width, height] = scene.size;
    // A wide scene takes some of the tree's room.
    element("board-panel", HTMLElement).style.setProperty(
      "--share",
      String(clamp((2 * width) / height, 2, width > 600 ? 4 : 2)),
    );
    this.camera = new Camera(
      svg,
      (scale) => [width * scale, height * scale],
      (isResized) => this.#frame(isResized),
    );
    this.#apply(recording.data.start.slice(1), "");
    const [first] = recording.targets(recording.node[1] ?? 0);
    if (first !== undefined) this.#focus = this.#centre(first);
  }

  /** @param {number} step */
  show(step) {
    const recording = this.#recording;
    const [kind, node] = [recording.kind[step], recording.node[step]];
    this.#travel(recording.state[step]);
    this.#redraw();
    element("highlights", SVGGElement).innerHTML = this.#highlights(step);
    element("crosses", SVGGElement).innerHTML =
      this.#chain(recording.state[step]) + (kind === REJECT ? this.#crosses(node) : "");
    const [focus] = kind === REFUTE ? recording.causes(node) : recording.targets(node);
    if (focus !== undefined) this.#focus = this.#centre(focus);
    this.#frame(true);
  }

  drawing() {
    const [width, height] = this.#scene.size;
    return { markup: element("stage", SVGGElement).innerHTML, width, height };
  }

  /** @param {number} place */
  #centre(place) {
    return this.#recording.data.centres[place];
  }

  /** @param {boolean} follow */
  #frame(follow) {
    const [{ camera }, { size, kind }] = [this, this.#scene];
    if (follow) {
      const fitting = Math.min((camera.width - 12) / size[0], (camera.height - 8) / size[1]);
      const largest = Math.max(camera.width, camera.height) / (kind === "board" ? 200 : 330);
      camera.choose(Math.max(Math.min(fitting, largest), 1e-6), LEGIBLE[kind]);
      camera.follow([this.#focus[0] * camera.scale, this.#focus[1] * camera.scale]);
    }
    const transform = `translate(${camera.x} ${camera.y}) scale(${camera.scale})`;
    const stage = element("stage", SVGGElement);
    stage.setAttribute("transform", transform);
    const ruler = clamp(RULER_PIXELS / camera.scale, SMALLEST_RULER, LARGEST_RULER);
    stage.style.setProperty("--ruler", `${Math.round(ruler)}px`);
    element("board", SVGSVGElement).classList.toggle("cropped", camera.isCropping());
  }

  /** @param {number} goal */
  #travel(goal) {
    const recording = this.#recording;
    const descent = [];
    for (let node = goal; node !== this.#node; ) {
      // A node's basis has a lower number, so the higher of two is not their common one.
      if (node > this.#node) {
        descent.push(node);
        node = recording.basis[node];
        continue;
      }
      for (const [place, mark] of this.#trail.pop()?.reverse() ?? []) {
        this.#marks.set(place, mark);
        this.#touched.add(place);
      }
      this.#node = recording.basis[this.#node];
    }
    for (const node of descent.reverse()) {
      const look = recording.isSupposed(node)
        ? "supposed"
        : recording.role[node] === DEDUCE
          ? "deduced"
          : "";
      this.#trail.push(this.#apply(recording.changes(node), look));
    }
    this.#node = goal;
  }

  /** Returns what was overwritten. @param {number[]} changes @param {string} look */
  #apply(changes, look) {
    /** @type {[number, Mark | undefined][]} */
    const overwritten = [];
    for (let at = 0; at < changes.length; at += 3) {
      const place = changes[at];
      overwritten.push([place, this.#marks.get(place)]);
      this.#marks.set(place, { glyph: changes[at + 1], from: changes[at + 2] - 1, look });
      this.#touched.add(place);
    }
    return overwritten;
  }

  #redraw() {
    if (this.#touched.size === 0) return;
    const layer = element("marks", SVGGElement);
    const added = [];
    for (const place of this.#touched) {
      const [mark, drawn] = [this.#marks.get(place), this.#drawn.get(place)];
      if (drawn?.mark.glyph === mark?.glyph && drawn?.mark.look === mark?.look) continue;
      drawn?.holder.remove();
      this.#drawn.delete(place);
      if (mark) added.push({ place, mark });
    }
    this.#touched.clear();
    const { glyphs } = this.#recording.data;
    const markup = added.map(
      ({ place, mark }) =>
        `<g class="${mark.look}" data-place="${place}" transform="translate(${this.#centre(place)})">${glyphs[mark.glyph]}</g>`,
    );
    layer.insertAdjacentHTML("beforeend", markup.join(""));
    let holder = layer.lastElementChild;
    for (const { place, mark } of added.reverse()) {
      if (holder) this.#drawn.set(place, { holder, mark });
      holder = holder?.previousElementSibling ?? null;
    }

    let route = "";
    for (const [place, mark] of this.#marks) {
      if (mark && mark.from >= 0) route += `M${this.#centre(mark.from)}L${this.#centre(place)}`;
    }
    element("route", SVGPathElement).setAttribute("d", route);
  }

  /** @param {number} step */
  #highlights(step) {
    const [kind, node] = [this.#recording.kind[step], this.#recording.node[step]];
    const targets = this.#recording.targets(node);
    if (kind === ACCEPT) return this.#outlines(targets, "aim");
    if (kind === UNDO) return this.#outlines(targets, "aim undo");
    if (kind === SOLUTION) {
      const [width, height] = this.#scene.size;
      return `<rect class="solved" x="3" y="3" width="${width - 6}" height="${height - 6}" rx="10"/>`;
    }
    const conflicts = this.#recording.causes(node);
    if (kind === DEDUCE) return this.#outlines(conflicts, "cause") + this.#outlines(targets, "aim");
    if (kind !== REJECT && kind !== REFUTE) return "";
    const clashing = new Set(conflicts);
    return [
      this.#outlines(
        targets.filter((place) => !clashing.has(place)),
        "aim reject",
      ),
      this.#outlines(conflicts, "conflict"),
      `<path class="conflict" d="${this.#recording.hasChildren(node) ? "" : this.#links(targets, conflicts)}"/>`,
    ].join("");
  }

  /** @param {number[]} places @param {string} classes */
  #outlines(places, classes) {
    const { place, kind } = this.#scene;
    const grown = kind === "board" ? -3 : 3.5;
    const [width, height] = [place.width + 2 * grown, place.height + 2 * grown];
    const shape = `width="${width}" height="${height}" rx="${place.radius + Math.max(grown, 0)}"`;
    const outline = (/** @type {number} */ at) => {
      const own = this.#recording.data.outlines[at];
      if (own) return `<path class="${classes}" data-place="${at}" d="${own}"/>`;
      const [x, y] = this.#centre(at);
      return `<rect class="${classes}" data-place="${at}" x="${x - width / 2}" y="${y - height / 2}" ${shape}/>`;
    };
    return places.map(outline).join("");
  }

  /**
   * Lines from a refused square to the pieces that it clashes with along a row, a column or a diagonal.
   * Beside a route they would look like moves.
   * @param {number[]} targets @param {number[]} conflicts
   */
  #links(targets, conflicts) {
    const isFew = targets.length === 1 && conflicts.length <= MOST_CONFLICT_LINES;
    const hasRoute = Boolean(element("route", SVGPathElement).getAttribute("d"));
    if (this.#scene.kind !== "board" || !isFew || hasRoute) return "";
    const [x, y] = this.#centre(targets[0]);
    const link = (/** @type {Point} */ [farX, farY]) => {
      const [wide, high] = [Math.abs(farX - x), Math.abs(farY - y)];
      const share = this.#scene.place.width / 2 / Math.max(wide, high);
      if (share >= 0.5 || (wide > 0 && high > 0 && wide !== high)) return "";
      const [right, down] = [(farX - x) * share, (farY - y) * share];
      return `M${x + right} ${y + down}L${farX - right} ${farY - down}`;
    };
    const pieces = conflicts.filter((place) => this.#marks.get(place));
    return pieces.map((place) => link(this.#centre(place))).join("");
  }

  /** Numbers what a refused move would force, in order, up to a deduction. @param {number} last */
  #chain(last) {
    const [recording, { width, height }] = [this.#recording, this.#scene.place];
    if (!recording.isSupposed(last)) return "";
    /** @type {Map<number, number>} */
    const numbers = new Map();
    for (let node = recording.parent[last] + 1; node <= last; node++) {
      for (const place of recording.targets(node))
        numbers.set(place, node - recording.parent[last]);
    }
    const badge = (/** @type {[number, number]} */ [place, number]) => {
      const [x, y] = this.#centre(place);
      return `<g class="order" data-place="${place}" transform="translate(${x + width / 2 - 8} ${y - height / 2 + 8})">
<circle r="9"/><text class="centred" y="4" font-size="11">${number}</text></g>`;
    };
    return [...numbers].map(badge).join("");
  }

  /** On the targets that are at fault themselves, or else on all. @param {number} node */
  #crosses(node) {
    const [targets, clashing] = [
      this.#recording.targets(node),
      new Set(this.#recording.causes(node)),
    ];
    const atFault = targets.filter((place) => clashing.has(place));
    return (atFault.length > 0 ? atFault : targets).map((place) => this.#cross(place)).join("");
  }

  /** In the middle of an empty square, and otherwise in a corner. @param {number} place */
  #cross(place) {
    const [{ kind, place: shape }, [x, y]] = [this.#scene, this.#centre(place)];
    const mark = this.#marks.get(place);
    if (kind === "board" && !(mark && this.#recording.data.glyphs[mark.glyph])) {
      return `<path class="cross" d="M${x - 9} ${y - 9}l18 18m0-18l-18 18"/>`;
    }
    const corner = [x - shape.width / 2 + 4, y - shape.height / 2 + 4];
    const [left, top] = this.#recording.data.outlines[place] ? [x, y] : corner;
    return `<circle class="paper" cx="${left}" cy="${top}" r="10"/>
<path class="cross" d="M${left - 4.5} ${top - 4.5}l9 9m0-9l-9 9"/>`;
  }
}
