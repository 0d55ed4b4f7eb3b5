// What `web/build` makes of `web/unpacker`.

export default function load(source: { module_or_path: URL }): Promise<unknown>;
export function unpack(packed: Uint8Array): Uint8Array<ArrayBuffer>;
