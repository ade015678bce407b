import { type Settings } from "./options.js";
import type { Detector, LoadOptions } from "./types.js";
/** Downloads a model and the wasm that it needs. Rejects with a `PeerhintError`. */
export declare function load(options?: LoadOptions): Promise<Detector>;
export declare function loadChecked({ model: source, engine, base }: Settings): Promise<Detector>;
