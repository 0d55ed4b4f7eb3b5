// The current step, the controls that move it, and the caption that tells it.

import { clamp, counted, element, grouped, setText } from "./dom.js";
import { ACCEPT, DEDUCE, REFUTE, REJECT, SOLUTION, UNDO } from "./recording.js";

/** @import { Recording } from "./recording.js" */

export class Player {
  step = 0;
  /** @type {(step: number) => void} */
  onStep = () => {};
  #recording;
  #scrubber = element("scrubber", HTMLInputElement);
  #speed = element("speed", HTMLSelectElement);
  /** The animation frame that is awaited while playing. @type {number | null} */
  #frame = null;

  /** @param {Recording} recording */
  constructor(recording) {
    this.#recording = recording;
    const { lastStep, solutionSteps } = recording;
    this.#scrubber.max = String(lastStep);
    this.#scrubber.addEventListener("input", () => this.goTo(this.#scrubber.valueAsNumber));
    const ticks = new Set(
      solutionSteps.map((step) => `M${Math.round((1000 * step) / lastStep)} 0v1`),
    );
    element("ticks", SVGSVGElement).innerHTML =
      `<path vector-effect="non-scaling-stroke" d="${[...ticks].join("")}"/>`;
    // The scrubber must not change its length under the user's finger.
    element("position", HTMLElement).style.minWidth = `${2 * grouped(lastStep).length + 7}ch`;
  }

  /** Pauses, and shows a step. @param {number} step */
  goTo(step) {
    this.#pause();
    this.#show(step);
  }

  /** @param {1 | -1} direction */
  seekSolution(direction) {
    const steps = this.#recording.solutionSteps;
    const found =
      direction > 0
        ? steps.find((step) => step > this.step)
        : steps.findLast((step) => step < this.step);
    this.goTo(found ?? this.step);
  }

  goToParent() {
    const { triedAt, parent, node, kind } = this.#recording;
    const isDeduction = kind[this.step] === DEDUCE;
    this.goTo(triedAt[isDeduction ? this.#recording.standing(this.step) : parent[node[this.step]]]);
  }

  /** Goes to the end of the current deductions, or else to where the current move is taken back. */
  skipSubtree() {
    const { undoneAt, lastStep, kind, node, parent } = this.#recording;
    const last = kind[this.step] === DEDUCE ? undoneAt[parent[node[this.step]]] : 0;
    this.goTo(last > this.step ? last : undoneAt[this.#recording.standing(this.step)] || lastStep);
  }

  /** @param {1 | -1} change */
  changeSpeed(change) {
    this.#speed.selectedIndex = clamp(
      this.#speed.selectedIndex + change,
      0,
      this.#speed.length - 1,
    );
  }

  playOrPause() {
    if (this.#frame !== null) {
      this.#pause();
      return;
    }
    const { lastStep } = this.#recording;
    let [last, owed] = [performance.now(), 0];
    const advance = () => {
      const now = performance.now();
      // A hidden tab gets no frames, and must not leap ahead when it comes back.
      owed += (Math.min(now - last, 250) / 1000) * Number(this.#speed.value);
      last = now;
      if (owed >= 1) this.#show(this.step + Math.floor(owed));
      owed %= 1;
      if (this.step === lastStep) this.#pause();
      else this.#frame = requestAnimationFrame(advance);
    };
    this.#frame = requestAnimationFrame(advance);
    setText("play", "Pause");
    // A screen reader cannot keep up with playing.
    element("caption", HTMLElement).setAttribute("aria-live", "off");
    this.#show(this.step === lastStep ? 0 : this.step + 1);
  }

  #pause() {
    if (this.#frame === null) return;
    cancelAnimationFrame(this.#frame);
    this.#frame = null;
    setText("play", "Play");
    element("caption", HTMLElement).setAttribute("aria-live", "polite");
  }

  /** @param {number} wanted */
  #show(wanted) {
    const { lastStep, solutionSteps } = this.#recording;
    const step = clamp(wanted, 0, lastStep);
    this.step = step;
    this.#scrubber.value = String(step);
    setText("position", `Step ${grouped(step)} of ${grouped(lastStep)}`);
    const [kind, verdict, move, reason] = caption(this.#recording, step);
    element("verdict", HTMLElement).className = kind;
    setText("verdict", verdict);
    setText("move", move);
    setText("reason", reason + (step === lastStep ? ending(this.#recording) : ""));
    this.#scrubber.setAttribute("aria-valuetext", `Step ${step} of ${lastStep}`);
    element("reason", HTMLElement).parentElement?.scrollTo(0, 0);
    const noSolutionAhead = step >= (solutionSteps.at(-1) ?? 0);
    const idle = {
      first: step === 0,
      back: step === 0,
      forward: step === lastStep,
      "next-solution": noSolutionAhead,
    };
    for (const [id, isIdle] of Object.entries(idle)) {
      element(id, HTMLButtonElement).setAttribute("aria-disabled", String(isIdle));
    }
    this.onStep(step);
  }
}

/** A step's class, its verdict, its move and its reason. @param {Recording} recording @param {number} step */
function caption(recording, step) {
  const node = recording.node[step];
  const name = recording.name(node);
  switch (recording.kind[step]) {
    case ACCEPT:
      return ["accept", "✓ Accepted", name, ""];
    case REJECT:
      return ["reject", "✕ Refused", `${name}:`, recording.reason(node)];
    case REFUTE:
      return ["reject", "✕ No solution", "", recording.reason(node)];
    case DEDUCE: {
      if (!recording.isSupposed(node))
        return ["deduce", "◇ Forced", `${name}:`, recording.reason(node)];
      const move = recording.name(recording.parent[node]);
      return ["suppose", "◇ Would force", `if ${move}, then ${name}:`, recording.reason(node)];
    }
    case UNDO: {
      const found = recording.solutionsBelow[node];
      const why =
        found > 0
          ? `taken back after ${counted(found, "solution")}`
          : "a dead end, so it is taken back";
      return ["undo", "↶ Undo", `${name}:`, why];
    }
    case SOLUTION: {
      const verdict = `★ Solution ${grouped(recording.solutionNumber[node])}`;
      if (node === 0 && step > 1) return ["solution", verdict, "", "Found by deduction alone"];
      return [
        "solution",
        verdict,
        "",
        `Found after ${counted(recording.attempts[node], "attempt")}, at depth ${grouped(recording.depth[node])}`,
      ];
    }
    default:
      return [
        "start",
        "Start",
        "",
        recording.lastStep > 0 ? "Press Play, or step with the arrows" : "No move is tried",
      ];
  }
}

/** @param {Recording} recording */
function ending({ data }) {
  return data.cut ? ". The trace is cut here." : ". The search is complete.";
}
