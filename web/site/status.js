// The line that says what the solver is doing, with its bar and Stop.

import { element, setText } from "./dom.js";

/** @import { Progress } from "./worker.js" */

const bar = element("progress", HTMLProgressElement);
const stop = element("stop", HTMLButtonElement);
let current = new AbortController();

stop.onclick = () => current.abort("Stopped.");
addEventListener("keydown", ({ key }) => key === "Escape" && stop.click());

/** @param {Progress} progress */
export function showProgress({ share, text }) {
  if (share === undefined) bar.removeAttribute("value");
  else bar.value = share;
  setText("detail", text);
}

/** Ends the work in hand, if there is any. */
export function interrupt() {
  current.abort("Stopped, as the problem has changed.");
}

/**
 * Does `work` in place of any other, until it ends or is stopped. It returns the status to show.
 * @param {string} doing @param {(signal: AbortSignal) => Promise<string>} work
 */
export async function attend(doing, work) {
  interrupt();
  const [own, started] = [new AbortController(), performance.now()];
  const seconds = () => (performance.now() - started) / 1000;
  current = own;
  setText("status", doing);
  setText("time", "");
  showProgress({ share: undefined, text: "" });
  document.body.dataset.state = "busy";
  const ticker = setInterval(() => setText("time", `${seconds().toFixed(0)} s`), 1000);
  const status = await work(own.signal).catch((error) =>
    own.signal.aborted
      ? String(error)
      : `The page cannot go on: ${error.message}. Reloading may help.`,
  );
  clearInterval(ticker);
  if (current !== own) return;
  // Stop is about to vanish, and must not take the focus with it.
  if (document.activeElement === stop) element("result", HTMLElement).focus();
  setText("status", status);
  setText("time", `${seconds().toFixed(2)} s`);
  if (!own.signal.aborted) setText("detail", "");
  document.body.dataset.state = "ready";
}
