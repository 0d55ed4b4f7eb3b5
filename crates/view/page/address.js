// The step in the page's address, as `#step=12`, so that it survives a reload and can be linked to.

/** Browsers ignore or refuse a page that rewrites its address more often: at once, and for long. */
const [BURST, PAUSE] = [30, 500];

export class Address {
  #step = 0;
  #credit = BURST;
  #creditedAt = performance.now();
  #isWaiting = false;

  /** The step that the address names, or the start. */
  static step() {
    return Number(location.hash.match(/^#step=(\d+)$/u)?.[1] ?? 0);
  }

  /** @param {number} step */
  show(step) {
    this.#step = step;
    // A page in a notebook's frame has no address of its own.
    if (step === Address.step() || this.#isWaiting || window.top !== window) return;
    const now = performance.now();
    this.#credit = Math.min(BURST, this.#credit + (now - this.#creditedAt) / PAUSE);
    this.#creditedAt = now;
    if (this.#credit >= 1) {
      this.#credit -= 1;
      history.replaceState(null, "", `#step=${step}`);
      return;
    }
    this.#isWaiting = true;
    setTimeout(() => {
      this.#isWaiting = false;
      this.show(this.#step);
    }, PAUSE);
  }
}
