import type { Batch } from "./batch.js";
import type { ModelInfo } from "./bindings.js";
import type { Compiled } from "./compile.js";
import type { Instance } from "./instance.js";
import { type Model } from "./session.js";
import type { Analysis, Engine } from "./types.js";
/** A way to get a model's results: on one engine, or on whichever is faster. */
export interface Runner {
    readonly engine: Engine;
    readonly info: ModelInfo;
    analyze(text: string): Analysis | Promise<Analysis>;
    /** Analyses the batch's next slice. */
    step(batch: Batch): Promise<void>;
    dispose(): void;
}
/**
 * Characters in a slice. On the CPU a slice holds the thread: about 10 ms for a HAN, and a comment or two for an
 * encoder. A GPU needs far more work to pay for each round trip.
 */
export declare const SLICE_SIZE: {
    core: number;
    full: number;
    webgpu: number;
};
/** A hint model on one engine. */
export declare class EngineRunner implements Runner {
    #private;
    readonly engine: Engine;
    readonly info: ModelInfo;
    /** `instance` is one of `compiled` that has not opened a model yet. */
    static open(compiled: Compiled, model: Model, instance?: Instance): Promise<EngineRunner>;
    private constructor();
    analyze(text: string): Analysis | Promise<Analysis>;
    step(batch: Batch): Promise<void>;
    dispose(): void;
}
