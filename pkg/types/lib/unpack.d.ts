import type { Analysis } from "./types.js";
export declare function unpack(numbers: Float32Array, labels: readonly string[]): Analysis[];
