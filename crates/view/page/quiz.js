// Asks "accepted or refused?" before each attempt, and keeps the score.

import { element, grouped, setIdle, setText } from "./dom.js";
import { ACCEPT } from "./recording.js";

/** @import { Player } from "./player.js" */
/** @import { Moment, Recording } from "./recording.js" */

export class Quiz {
  isOn = false;
  /** Called when a question opens or closes. */
  onChange = () => {};
  #recording;
  #player;
  /** The attempt of the last question. It is open while the player stays just before it. */
  #question = 0;
  /** Whether each answer was right, by its attempt. @type {Map<number, boolean>} */
  #answers = new Map();

  /** @param {Recording} recording @param {Player} player */
  constructor(recording, player) {
    this.#recording = recording;
    this.#player = player;
    element("quiz", HTMLElement).hidden = recording.data.total.tried === 0;
  }

  /** The attempt that is being asked about, or 0. */
  get asked() {
    if (this.#recording.triedAt[this.#question] !== this.#player.step + 1) this.#question = 0;
    return this.#question;
  }

  /** @returns {Moment} */
  moment() {
    const [recording, { step }, asked] = [this.#recording, this.#player, this.asked];
    const node = recording.node[step];
    const isAnswer = !asked && recording.verdictAt(node) === step;
    const known = asked ? asked + 1 : recording.triedBy(step);
    return {
      step,
      asked,
      horizon: this.isOn ? known : Number.POSITIVE_INFINITY,
      wasRight: isAnswer ? this.#answers.get(node) : undefined,
    };
  }

  /** Starts with a clean score from the current step, or from the start if nothing is left; or ends. */
  toggle() {
    this.isOn = !this.isOn && this.#recording.data.total.tried > 0;
    this.#answers.clear();
    this.#question = 0;
    this.#player.goTo(this.isOn && !this.#next() ? 0 : this.#player.step);
    this.askNext();
  }

  askNext() {
    const node = this.#next();
    if (!this.isOn || !node) return;
    this.#player.goTo(this.#recording.triedAt[node] - 1);
    this.#question = node;
    this.onChange();
  }

  /** A step forward, unless a question comes first. */
  forward() {
    const { step } = this.#player;
    if (this.isOn && this.#recording.triedAt[this.#next()] === step + 1) this.askNext();
    else this.#player.goTo(step + 1);
  }

  /** A step back, or out of a question. */
  back() {
    const step = this.#player.step - (this.asked ? 0 : 1);
    this.#question = 0;
    this.#player.goTo(step);
  }

  /** @param {boolean} isAccepted */
  answer(isAccepted) {
    const node = this.asked;
    if (!node) return;
    this.#answers.set(node, isAccepted === (this.#recording.role[node] === ACCEPT));
    this.#player.goTo(this.#recording.verdictAt(node));
  }

  show() {
    element("quiz", HTMLButtonElement).setAttribute("aria-pressed", String(this.isOn));
    element("console", HTMLElement).classList.toggle("quizzing", this.isOn);
    if (!this.isOn) return;
    const right = [...this.#answers.values()].filter(Boolean).length;
    const score = `${grouped(right)} of ${grouped(this.#answers.size)} right`;
    setText("score", this.#next() ? score : `${score}, and no more questions`);
    const isAsking = this.asked > 0;
    setIdle({
      "answer-accepted": !isAsking,
      "answer-refused": !isAsking,
      "next-question": isAsking || !this.#next(),
      ...(isAsking ? { forward: true, back: false } : {}),
    });
  }

  /** The first attempt after this step that has no answer yet, or 0. */
  #next() {
    const recording = this.#recording;
    for (let node = recording.triedBy(this.#player.step); node < recording.nodes; node++) {
      if (recording.verdictAt(node) >= 0 && !this.#answers.has(node)) return node;
    }
    return 0;
  }
}
