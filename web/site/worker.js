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
 * @property {boolean} [isCut] Whether there was more output.
 * @property {string} [fault] Why it broke off, unless that was for lack of memory.
 *
 * @typedef {{share: number | undefined, text: string}} Progress
 */

/** More characters than anyone reads in a page. */
const MOST_OUTPUT = 500_000;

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
      ending.files[name] = decoder.decode(bytes);
    },
    /** It gets whole lines. @param {Uint8Array} bytes */
    print(bytes) {
      ending.isCut ||= ending.output.length > MOST_OUTPUT;
      if (!ending.isCut) ending.output += decoder.decode(bytes);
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
