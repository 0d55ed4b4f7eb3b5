// The search with and without pruning, side by side, with the size of each.

import { viewer } from "./answers.js";
import { counted, grouped } from "./dom.js";
import { make } from "./make.js";
import { invocation } from "./question.js";

/** @import { Invocation, Problem } from "./question.js" */
/** @import { Ending } from "./worker.js" */
/** @typedef {{attempts: number, isWhole: boolean}} Size */

const SIDES = [
  ["With pruning", ""],
  ["Without pruning", " --no-prune"],
];
/** How long a search that is too large for the viewer is followed, for its size. */
const SECONDS = 10;

/** From the totals that a trace gives. @param {Ending} ending @returns {Size} */
function sizeOf({ output, remarks }) {
  const [, attempts, soFar] =
    (output + remarks).match(/(\d+) attempts?: .* solutions?( so far)?/u) ?? [];
  return { attempts: Number(attempts), isWhole: !soFar };
}

/** @param {Size[]} sizes */
function verdict([pruned, plain]) {
  if (!pruned.isWhole) return "Both searches are too large to follow to their ends here.";
  if (plain.isWhole && plain.attempts === pruned.attempts) return "Pruning saves nothing here.";
  if (pruned.attempts === 0) return "With pruning, it takes no attempt at all.";
  const times =
    (plain.isWhole ? Math.round : Math.floor)((10 * plain.attempts) / pruned.attempts) / 10;
  return `Without pruning, the search is ${plain.isWhole ? "" : "over "}${grouped(times)} times as large.`;
}

/**
 * Shows the two traces at once, and then finds the size of any that was cut.
 * @param {HTMLElement} holder @param {Problem} problem @param {Ending[]} endings
 * @param {(invocation: Invocation) => Promise<Ending>} run
 */
export async function compare(holder, problem, endings, run) {
  const [sizes, summary] = [endings.map(sizeOf), make("p", { id: "saving" })];
  const headings = sizes.map(() => make("h3"));
  const showSizes = () => {
    for (const [side, { attempts, isWhole }] of sizes.entries()) {
      headings[side].textContent =
        `${SIDES[side][0]}: ${isWhole ? "" : "over "}${counted(attempts, "attempt")}`;
    }
  };
  const sides = endings.map((it, side) =>
    make("div", {}, headings[side], ...viewer(it, SIDES[side][0], true)),
  );
  holder.replaceChildren(summary, make("div", { className: "sides" }, ...sides));
  showSizes();
  holder.parentElement?.scrollIntoView();
  for (const [side, [, option]] of SIDES.entries()) {
    if (sizes[side].isWhole) continue;
    const size = sizeOf(
      await run(invocation(problem, `trace --totals --timeout ${SECONDS}${option}`)),
    );
    if (size.attempts >= sizes[side].attempts) sizes[side] = size;
    showSizes();
  }
  summary.textContent = verdict(sizes);
}
