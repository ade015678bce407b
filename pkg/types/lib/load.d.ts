import type { Detector, LoadOptions } from "./types.js";
/** Downloads a model and the wasm that it needs. Rejects with a `PeerhintError`. */
export declare function load(options?: LoadOptions): Promise<Detector>;
