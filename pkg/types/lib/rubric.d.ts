import type { RubricInfo } from "./bindings.js";
import type { Compiled } from "./compile.js";
import { type Model } from "./session.js";
import type { Assessment } from "./types.js";
/** A rubric model. It has one engine and takes one text at a time. */
export interface RubricRunner {
    readonly engine: "cpu";
    readonly info: RubricInfo;
    score(text: string): Assessment | Promise<Assessment>;
    dispose(): void;
}
export declare function openRubric(full: Compiled, model: Model): Promise<RubricRunner>;
