// The state at one step: ready-made glyphs on a backdrop, and outlines for the move being tried.
// Only the places that differ from the last step are redrawn.

import { Camera } from "./camera.js";
import { clamp, element, ordinal, setText } from "./dom.js";
import { Prospects } from "./prospects.js";
import { ACCEPT, DEDUCE, REFUTE, REJECT, SOLUTION, UNDO } from "./recording.js";
import { Trail } from "./trail.js";

/** @import { Backdrop, Moment, Point, Recording } from "./recording.js" */
/** @typedef {{glyph: number, from: number, look: string}} Mark `from` is a place, or -1; `look` a class. */

const HEADINGS = { board: "Board", graph: "Graph", table: "Table" };
/** The least scale at which each kind can still be made out. */
const LEGIBLE = { board: 0.12, graph: 0.25, table: 0.45 };
/** The least at which it is easy to read. */
const COMFORTABLE = { board: 0.45, graph: 0.6, table: 0.9 };
/** More conflicts than this get no lines, which would hide the board. */
const MOST_CONFLICT_LINES = 4;
/** The numbers of rows and columns aim at this size in pixels, within these sizes in the drawing. */
const [RULER_PIXELS, SMALLEST_RULER, LARGEST_RULER] = [12, 12, 28];

export class Board {
  #recording;
  #scene;
  /** @type {Trail<Mark>} */
  #trail;
  #marks;
  /** Whether candidates stand in for the marks of places that are still open. */
  #hidesOpen = false;
  /** @type {Map<number, {holder: Element, mark: Mark}>} */
  #drawn = new Map();
  /** @type {Point} */
  #focus = [0, 0];

  /** @param {Recording} recording @param {Backdrop} scene */
  constructor(recording, scene) {
    this.#recording = recording;
    this.#scene = scene;
    for (const id of ["board-heading", "tab-board"]) setText(id, HEADINGS[scene.kind]);
    const svg = element("board", SVGSVGElement);
    svg.innerHTML = `<g id="stage">${scene.under}<g id="attacked"></g>
<path id="route" class="${scene.route}"/><g id="highlights"></g><g id="marks"></g>${scene.over}
<g id="candidates"></g><g id="crosses"></g></g>`;
    const [width, height] = scene.size;
    // A large scene takes some of the tree's room.
    const share = clamp((2 * width) / height, width > 400 ? 2.8 : 2, width > 600 ? 4 : 2.8);
    element("panels", HTMLElement).style.setProperty("--share", `${share}fr`);
    this.camera = new Camera(
      svg,
      (scale) => [width * scale, height * scale],
      (isResized) => this.#frame(isResized),
    );
    this.#trail = new Trail(recording.basis, (node) => this.#changes(node));
    this.#marks = this.#trail.values;
    const { prospects } = recording.data;
    this.prospects = prospects && new Prospects(recording, scene, prospects);
    const [first] = recording.targets(recording.node[1] ?? 0);
    if (first !== undefined) this.#focus = this.#centre(first);
  }

  /** @param {Moment} moment */
  show(moment) {
    const [recording, { step, asked }] = [this.#recording, moment];
    const [kind, node] = [recording.kind[step], asked || recording.node[step]];
    this.#trail.travel(asked ? recording.basis[asked] : recording.state[step]);
    const hidesOpen = this.prospects?.showsCandidates(moment) ?? false;
    if (hidesOpen !== this.#hidesOpen)
      for (const place of this.#marks.keys()) this.#trail.touched.add(place);
    this.#hidesOpen = hidesOpen;
    this.#redraw();
    this.prospects?.show(moment, (place) => this.#isSettled(place));
    element("highlights", SVGGElement).innerHTML = asked ? "" : this.#highlights(step);
    element("crosses", SVGGElement).innerHTML = asked
      ? this.#question(asked)
      : this.#chain(recording.state[step]) + (kind === REJECT ? this.#crosses(node) : "");
    const [focus] = kind === REFUTE ? recording.causes(node) : recording.targets(node);
    if (focus !== undefined) this.#focus = this.#centre(focus);
    this.#frame(true);
  }

  /** Whether it is too small to read as it fits now. */
  isCramped() {
    const { clientWidth, clientHeight } = element("board", SVGSVGElement);
    const [width, height] = this.#scene.size;
    return Math.min(clientWidth / width, clientHeight / height) < COMFORTABLE[this.#scene.kind];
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
    element("board", SVGSVGElement).classList.toggle("cropped", camera.markCropping());
  }

  /** @param {number} node @returns {[number, Mark][]} */
  #changes(node) {
    const recording = this.#recording;
    const changes = node === 0 ? recording.data.start.slice(1) : recording.changes(node);
    const forced = recording.isSupposed(node) ? "supposed" : "deduced";
    const look = recording.role[node] === DEDUCE ? forced : "";
    return Array.from({ length: changes.length / 3 }, (_, at) => [
      changes[3 * at],
      { glyph: changes[3 * at + 1], from: changes[3 * at + 2] - 1, look },
    ]);
  }

  /** @param {number} place */
  #isSettled(place) {
    return this.#recording.data.settled[this.#marks.get(place)?.glyph ?? -1] ?? false;
  }

  #redraw() {
    const { touched } = this.#trail;
    if (touched.size === 0) return;
    const layer = element("marks", SVGGElement);
    const added = [];
    for (const place of touched) {
      const mark = this.#hidesOpen && !this.#isSettled(place) ? undefined : this.#marks.get(place);
      const drawn = this.#drawn.get(place);
      if (drawn?.mark.glyph === mark?.glyph && drawn?.mark.look === mark?.look) continue;
      drawn?.holder.remove();
      this.#drawn.delete(place);
      if (mark) added.push({ place, mark });
    }
    touched.clear();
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
    // A vertex has its value on a badge at the top, and a card its label there.
    const isBoard = this.#scene.kind === "board";
    const [right, down] = isBoard ? [width / 2 - 5, 5 - height / 2] : [width / 2 - 3, height / 2];
    const badge = (/** @type {[number, number]} */ [place, number]) => {
      const [x, y] = this.#centre(place);
      const text = isBoard ? String(number) : ordinal(number);
      const stretch = Math.max(1, text.length / 2);
      return `<g class="order" data-place="${place}" transform="translate(${x + right} ${y + down})">
<circle r="8" transform="scale(${stretch} 1)"/><text class="centred" y="3.5" font-size="10">${text}</text></g>`;
    };
    return [...numbers].map(badge).join("");
  }

  /** The outline of a move that is neither accepted nor refused yet. @param {number} node */
  #question(node) {
    const targets = this.#recording.targets(node);
    const isBlank = (/** @type {number} */ place) =>
      this.#scene.kind !== "graph" && !this.#marks.get(place);
    const signs = targets.filter(isBlank).map((place) => {
      const [x, y] = this.#centre(place);
      const below = this.#scene.kind === "table" ? 18 : 9;
      return `<text class="centred strong" x="${x}" y="${y + below}" font-size="24">?</text>`;
    });
    return this.#outlines(targets, "aim asked") + signs.join("");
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
