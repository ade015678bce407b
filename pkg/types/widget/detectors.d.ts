import type { Detector } from "../lib/types.js";
import type { Options } from "./options.js";
export interface Lease {
    readonly detector: Promise<Detector>;
    /** Call once. */
    release(): void;
}
export declare function sameDetector(a: Options, b: Options): boolean;
export declare function lease(options: Options): Lease;
