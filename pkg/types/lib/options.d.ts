import { type Source } from "./files.js";
import type { Engine } from "./types.js";
/** The options of `load`, checked. */
export interface Settings {
    model: Source;
    engine: Engine | "auto";
    base: URL | undefined;
}
export declare function checkOptions(options: unknown): Settings;
