// The values that a place has left, in small type. Each keeps its spot, as pencil marks do.

import { escaped } from "./dom.js";

/** @import { Backdrop } from "./recording.js" */
/** @typedef {{y: number, width: number, height: number}} Room Its middle is `y` below the place's. */

const [LARGEST_TYPE, CHARACTER_WIDTH] = [13, 0.62];

/**
 * The markup of a place's values, around the origin.
 * @param {Backdrop} scene
 * @param {string[]} names
 * @param {number} left A bit for each value that is left.
 * @param {number} struck A bit for each that this step rules out.
 */
export function candidateMarks(scene, names, left, struck) {
  const room = roomIn(scene, names.length);
  const letters = Math.max(...names.map((name) => name.length)) + 0.4;
  /** @param {number} columns */
  const typeFor = (columns) =>
    Math.min(
      room.width / columns / letters / CHARACTER_WIDTH,
      room.height / Math.ceil(names.length / columns),
      LARGEST_TYPE,
    );
  let columns = scene.kind === "board" ? Math.ceil(Math.sqrt(names.length)) : names.length;
  for (let fewer = columns - 1; fewer > 0; fewer--) {
    if (typeFor(fewer) > typeFor(columns)) columns = fewer;
  }
  const [size, rows] = [typeFor(columns), Math.ceil(names.length / columns)];
  columns = Math.ceil(names.length / rows);
  const [across, down] = [room.width / columns, room.height / rows];
  const marks = names.map((name, at) => {
    if (!((left | struck) & (1 << at))) return "";
    const x = ((at % columns) - (columns - 1) / 2) * across;
    const y = room.y + (Math.floor(at / columns) - (rows - 1) / 2) * down;
    if (left & (1 << at)) return pencilled(name, "muted left", [x, y], size);
    const stroke = `M${x - 0.4 * size} ${y + 0.4 * size}l${0.8 * size} ${-0.8 * size}`;
    return `${pencilled(name, "ruled-out", [x, y], size)}<path d="${stroke}" stroke="currentColor"/>`;
  });
  const none = left | struck ? "" : pencilled("∅", "ruled-out", [0, room.y], LARGEST_TYPE);
  return backing(scene, room) + marks.join("") + none;
}

/** The same for values that are too many to name. @param {Backdrop} scene @param {string} text */
export function rangeMark(scene, text) {
  const room = roomIn(scene, text.length / 1.5);
  const size = Math.min(room.width / text.length / CHARACTER_WIDTH, LARGEST_TYPE);
  return backing(scene, room) + pencilled(text, "muted left", [0, room.y], size);
}

/** All of a square, a card below its label, or a tag under a vertex. @param {Backdrop} scene @param {number} count @returns {Room} */
function roomIn({ kind, place: { width, height } }, count) {
  if (kind === "board") return { y: 0, width: width - 10, height: height - 9 };
  if (kind === "table") return { y: 10, width: width - 8, height: 28 };
  return { y: height / 2 + 3, width: Math.min(12 * count, width + 36), height: 15 };
}

/** @param {Backdrop} scene @param {Room} room */
function backing({ kind }, { y, width, height }) {
  if (kind !== "graph") return "";
  return `<rect class="place faint" x="${-width / 2 - 3}" y="${y - height / 2}" width="${width + 6}" height="${height}" rx="5"/>`;
}

/** @param {string} text @param {string} classes @param {number[]} at @param {number} size */
function pencilled(text, classes, [x, y], size) {
  const spot = `x="${x.toFixed(1)}" y="${(y + 0.35 * size).toFixed(1)}" font-size="${size.toFixed(1)}"`;
  return `<text class="centred ${classes}" ${spot}>${escaped(text)}</text>`;
}
