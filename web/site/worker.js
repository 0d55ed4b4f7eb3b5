// Runs one command, or decodes one file, and is then thrown away with all its memory.

import { decode, initSync, run } from "./solver.js";

/**
 * @typedef {{words: string[], files: Record<string, string>} | {bytes: Uint8Array}} Task
 *
 * @typedef {object} Ending
 * @property {number} code The command's exit code, or -1 if it broke off.
 * @property {string} output
 * @property {string} remarks Its standard error.
 * @property {Record<string, string>} files What it wrote.
 * @property {boolean} [isCut] Whether some output, or its picture, is left out.
 * @property {string} [fault] Why it broke off, unless that was for lack of memory.
 *
 * @typedef {{share: number | undefined, text: string}} Progress
 */

/** More characters than anyone reads in a page. */
const MOST_OUTPUT = 500_000;
/** A browser takes too long over a larger picture. */
const MOST_PICTURE_BYTES = 8 << 20;

/** @type {Ending} */
const ending = { code: -1, output: "", remarks: "", files: {} };

/** What the command's `host/page.rs` calls. @param {Record<string, string>} files */
function hostWith(files) {
  const decoder = new TextDecoder();
  return {
    /** @param {string} name */
    read: (name) =>
      Object.hasOwn(files, name) ? new TextEncoder().encode(files[name]) : undefined,
    /** @param {string} name @param {Uint8Array} bytes */
    save(name, bytes) {
      if (name.endsWith(".svg") && bytes.length > MOST_PICTURE_BYTES) ending.isCut = true;
      else ending.files[name] = decoder.decode(bytes);
    },
    /** It gets whole lines. @param {Uint8Array} bytes */
    print(bytes) {
      if (ending.output.length <= MOST_OUTPUT) ending.output += decoder.decode(bytes);
      if (ending.output.length <= MOST_OUTPUT) return;
      ending.output = `${ending.output.slice(0, MOST_OUTPUT)}…`;
      ending.isCut = true;
    },
    /** @param {string} text */
    remark(text) {
      ending.remarks = (ending.remarks + text).slice(-MOST_OUTPUT);
    },
    /** @param {number | undefined} share @param {string} text */
    progress: (share, text) => postMessage({ progress: { share, text } }),
    /** @param {string} message */
    fault(message) {
      if (!message.includes("capacity overflow")) ending.fault = message;
    },
  };
}

self.onmessage = (
  /** @type {MessageEvent<{module: WebAssembly.Module, task: Task}>} */ { data },
) => {
  const { module, task } = data;
  Object.assign(globalThis, { host: hostWith("files" in task ? task.files : {}) });
  try {
    initSync({ module });
    if ("words" in task) ending.code = run(task.words);
    else [ending.output, ending.code] = [decode(task.bytes), 0];
  } catch (error) {
    if (typeof error === "string") [ending.remarks, ending.code] = [error, 2];
    // Memory that runs out ends in a trap, and a stack in an error that each browser names its own way.
    else if (!/^(Runtime|Range|Internal)Error/u.test(String(error))) ending.fault = String(error);
  }
  postMessage({ ending });
};
