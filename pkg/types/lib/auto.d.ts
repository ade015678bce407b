import { Batch } from "./batch.js";
import type { ModelInfo } from "./bindings.js";
import { type Runner } from "./runner.js";
import type { Model } from "./session.js";
import type { Analysis, Engine } from "./types.js";
/** Starts on the CPU, brings in WebGPU for work that is slow there, and gives each call to the engine that measures faster. */
export declare class AutoRunner implements Runner {
    #private;
    engine: Engine;
    readonly info: ModelInfo;
    constructor(cpu: Runner, model: Model, base: URL | undefined);
    analyze(text: string): Analysis | Promise<Analysis>;
    step(batch: Batch): Promise<void>;
    dispose(): void;
}
