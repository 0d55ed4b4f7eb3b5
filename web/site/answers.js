// What the command gave, as parts of the page.

import { button, make, saver } from "./make.js";
import { MOST_LISTED, PICTURE } from "./question.js";
import { MEMORY } from "./runner.js";

/** @import { Ending } from "./worker.js" */

/** The command's standard error, without its name and what only a terminal can do. @param {Ending} ending */
export function remarksOf({ remarks }) {
  const forTerminals =
    /^(wrote \S+ \(|Usage: |For more information|`backtrail why`|the trace was cut)/u;
  const lines = remarks.split("\n").filter((line) => line && !forTerminals.test(line));
  return lines.map((line) => line.replace(/^(backtrail|error): /u, "")).join("\n");
}

/** Why a command gave no answer though its input was good, if so. @param {Ending} ending */
export function setbackOf(ending) {
  if (ending.fault) return `This is a fault of Backtrail, and not of your input: ${ending.fault}`;
  if (ending.code >= 0 && !/^backtrail: stopped: .*memory/mu.test(ending.remarks)) return undefined;
  const advice =
    "Your input is kept. Make the problem smaller, or give the command below more memory.";
  return `This problem outgrows the page's memory, which is ${MEMORY} MiB. ${advice}`;
}

/** @param {string} svg */
function picture(svg) {
  const title = new DOMParser().parseFromString(svg, "image/svg+xml").querySelector("title");
  const src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  return make("img", { src, alt: `A picture of ${title?.textContent}. Its text follows.` });
}

/** An answer other than a trace. @param {string} verb @param {Ending} ending @param {() => void} askWhy */
export function answer(verb, ending, askWhy) {
  const [svg, remarks, text] = [ending.files[PICTURE], remarksOf(ending), ending.output.trimEnd()];
  const isFigure = verb === "count" && !text.includes("\n");
  const output = make(
    "pre",
    { id: "output", className: isFigure ? "figure" : "", tabIndex: 0 },
    text,
  );
  const notes = [
    verb === "list" && ending.code === 0 && `At most the first ${MOST_LISTED} are listed.`,
    ending.isCut && "This answer is too large to show whole. The command below gives all of it.",
  ];
  return [
    remarks && make("pre", { id: "remarks" }, remarks),
    ending.remarks.includes("`backtrail why`") && button("Ask why", askWhy),
    svg && picture(svg),
    text &&
      (svg
        ? make("details", { open: verb === "why" }, make("summary", {}, "As text"), output)
        : output),
    ...notes.map((note) => note && make("small", {}, note)),
    svg && saver(PICTURE, svg),
  ].flatMap((part) => part || []);
}

/** The viewer, in a frame that can reach nothing of this page. @param {Ending} ending @param {string} title */
export function viewer(ending, title, isCompared = false) {
  const [[name, page]] = Object.entries(ending.files);
  const [frame, remarks] = [
    make("iframe", { title, name: isCompared ? "unfolded" : "" }),
    remarksOf(ending),
  ];
  frame.setAttribute("sandbox", "allow-scripts allow-downloads");
  frame.srcdoc = page;
  return [...(remarks ? [make("pre", {}, remarks)] : []), frame, saver(name, page)];
}
