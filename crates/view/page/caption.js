// What happens at a step, in words.

import { counted, element, grouped, setText } from "./dom.js";

/** @import { Moment, Recording } from "./recording.js" */

/** The caption keeps the height of its longest text so far, up to this share of the window. */
const KEPT_SHARE = 0.2;

export class Caption {
  #recording;
  #box = element("caption", HTMLElement);

  /** @param {Recording} recording */
  constructor(recording) {
    this.#recording = recording;
    addEventListener("resize", () => this.#box.style.removeProperty("--kept"));
  }

  /** @param {Moment} moment @param {boolean} areFactsShown Whether the board has what a deduction rests on. */
  show({ step, asked, wasRight }, areFactsShown) {
    const recording = this.#recording;
    const event = asked ? "ask" : recording.event(step);
    const node = asked || recording.node[step];
    const [verdict, move, reason] = wording(recording, event, node, areFactsShown);
    const isAnswer = wasRight !== undefined;
    element("verdict", HTMLElement).className = event;
    setText("verdict", verdict);
    element("mark", HTMLElement).className = wasRight ? "right" : "wrong";
    setText("mark", isAnswer ? (wasRight ? "Right!" : "Wrong.") : "");
    const isPassed = isAnswer && event === "accept";
    setText("move", isPassed ? `${move}:` : move);
    const ending = recording.data.cut ? ". The trace is cut here." : ". The search is complete.";
    const isLast = step === recording.lastStep;
    setText("reason", (isPassed ? "it passes the check" : reason) + (isLast ? ending : ""));
    // So the board does not jump at each step.
    const kept = Math.min(this.#box.offsetHeight, KEPT_SHARE * innerHeight);
    this.#box.style.setProperty("--kept", `${kept}px`);
    this.#box.scrollTo(0, 0);
  }
}

/**
 * A verdict, a move and a reason.
 * @param {Recording} recording @param {string} event @param {number} node @param {boolean} areFactsShown
 */
function wording(recording, event, node, areFactsShown) {
  const argument = () => (areFactsShown ? recording.rule(node) : recording.reason(node));
  const name = recording.name(node);
  switch (event) {
    case "ask":
      return ["Your turn", `${name}:`, "accepted or refused?"];
    case "accept":
      return ["✓ Accepted", name, ""];
    case "reject":
      return ["✕ Refused", `${name}:`, recording.reason(node)];
    case "refute":
      return ["✕ No solution", "", recording.reason(node)];
    case "deduce":
      return ["◇ Forced", `${name}:`, argument()];
    case "suppose": {
      const move = recording.name(recording.parent[node]);
      return ["◇ Would force", `if ${move}, then ${name}:`, argument()];
    }
    case "undo": {
      const found = recording.solutionsBelow[node];
      const why =
        found > 0
          ? `taken back after ${counted(found, "solution")}`
          : "a dead end, so it is taken back";
      return ["↶ Undo", `${name}:`, why];
    }
    case "solution": {
      const verdict = `★ Solution ${grouped(recording.solutionNumber[node])}`;
      if (node === 0 && recording.solutionSteps[0] > 1)
        return [verdict, "", "Found by deduction alone"];
      const attempts = counted(recording.attempts[node], "attempt");
      return [verdict, "", `Found after ${attempts}, at depth ${grouped(recording.depth[node])}`];
    }
    default:
      return [
        "Start",
        "",
        recording.lastStep > 0 ? "Press Play, or step with the arrows" : "No move is tried",
      ];
  }
}
