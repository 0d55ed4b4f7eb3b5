// The current step, and the controls that move it.

import { clamp, element, grouped, setIdle, setText } from "./dom.js";
import { DEDUCE } from "./recording.js";

/** @import { Recording } from "./recording.js" */

export class Player {
  step = 0;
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
    this.#scrubber.setAttribute("aria-valuetext", `Step ${step} of ${lastStep}`);
    setIdle({
      first: step === 0,
      back: step === 0,
      forward: step === lastStep,
      "previous-solution": step <= (solutionSteps[0] ?? lastStep),
      "next-solution": step >= (solutionSteps.at(-1) ?? 0),
    });
    this.onStep();
  }
}
