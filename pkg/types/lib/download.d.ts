export type Bytes = Uint8Array<ArrayBuffer>;
/** Reads a wasm module or a model. Content types are ignored, because many hosts get them wrong. */
export declare function download(url: URL): Promise<Bytes>;
/** A URL as a message shows it. A data URL holds the whole file. */
export declare function shown(url: URL): string;
