import type { RubricRunner } from "./rubric.js";
import type { Runner } from "./runner.js";
import type { Detector } from "./types.js";
/** The object that users hold. Its methods are closures, so `texts.map(detector.analyze)` works. */
export declare function createDetector(runner: Runner | RubricRunner): Detector;
