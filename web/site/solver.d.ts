// What `web/build` makes of `web/solver`.

export function initSync(source: { module: WebAssembly.Module }): void;
export function run(words: string[]): number;
/** It throws the reader's message, as a string. */
export function decode(bytes: Uint8Array): string;
