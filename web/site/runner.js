// The solver's workers. Each does one task, so Stop is to end it, and the next is started ahead.

import loadUnpacker, { unpack } from "./unpacker.js";

/** @import { Ending, Progress, Task } from "./worker.js" */

const { deviceMemory = 2 } = /** @type {{deviceMemory?: number}} */ (navigator);

/** What a search may take, in MiB: a quarter of the device's memory, and at most 1 GiB. */
export const MEMORY = Math.min(1024, deviceMemory * 256);

async function compile() {
  const beside = (/** @type {string} */ name) => new URL(name, import.meta.url);
  const unpacker = loadUnpacker({ module_or_path: beside("unpacker_bg.wasm") });
  const [response] = await Promise.all([fetch(beside("solver.wasm.xz")), unpacker]);
  if (!response.ok) throw new Error(`the solver could not be loaded (${response.status})`);
  return WebAssembly.compile(unpack(new Uint8Array(await response.arrayBuffer())));
}

const compiled = compile();

function start() {
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  /** @type {Promise<never>} */
  const broken = new Promise((_, reject) => {
    worker.onerror = () => reject(new Error("the solver could not be started"));
  });
  broken.catch(() => {});
  return { worker, broken };
}

let spare = start();

/**
 * Does a task in a worker. It throws the signal's reason as soon as that aborts.
 * @param {Task} task @param {AbortSignal} signal @param {(progress: Progress) => void} [onProgress]
 * @returns {Promise<Ending>}
 */
export async function perform(task, signal, onProgress) {
  signal.throwIfAborted();
  const { worker, broken } = spare;
  spare = start();
  /** @type {Promise<Ending>} */
  const ended = new Promise((resolve, reject) => {
    signal.addEventListener("abort", () => reject(signal.reason));
    worker.onmessage = ({ data }) =>
      data.ending ? resolve(data.ending) : onProgress?.(data.progress);
    compiled.then((module) => worker.postMessage({ module, task })).catch(reject);
  });
  return Promise.race([ended, broken]).finally(() => {
    worker.onmessage = null;
    worker.terminate();
  });
}

/**
 * Runs the command within the page's memory.
 * @param {import("./question.js").Invocation} invocation
 * @param {AbortSignal} signal @param {(progress: Progress) => void} [onProgress]
 */
export function command({ words: [verb, ...rest], files }, signal, onProgress) {
  return perform({ words: [verb, "--memory", `${MEMORY}M`, ...rest], files }, signal, onProgress);
}
