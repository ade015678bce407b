import type { Analysis, Assessment, Coaching, Criterion, Rating, ReviewComment, Summary } from "./types.js";
export type ModuleName = "core" | "full" | "webgpu";
export interface ModelInfo {
    method: string;
    labels: string[];
    maxLength: number;
    /** It runs a transformer, fine-tuned or frozen. */
    hasEncoder: boolean;
}
/** Analyses for `unpack`. The CPU modules answer at once, and the WebGPU module with a promise. */
export type Packed = Float32Array | Promise<Float32Array>;
export interface WasmDetector {
    info(): ModelInfo;
    analyze(text: string): Packed;
    analyzeAll(texts: string[]): Packed;
}
export interface RubricInfo {
    method: string;
    criteria: Criterion[];
    maxLength: number;
}
export interface WasmScorer {
    info(): RubricInfo;
    score(text: string): Assessment;
}
export interface Bindings {
    version(): string;
    /** "rubric" is the `full` module's `RubricScorer`. */
    requiredModule(model: Uint8Array): "core" | "full" | "rubric";
    Detector: {
        open(model: Uint8Array): Promise<WasmDetector>;
    };
    /** In the `full` module only. */
    RubricScorer: {
        open(model: Uint8Array): WasmScorer;
    };
    coach(analysis: Analysis, rating: Rating | undefined): Coaching;
    summarize(comments: readonly ReviewComment[], norms: unknown): Summary;
    /** In the WebGPU module only. Resolves with the reason. */
    deviceLost?(): Promise<string>;
}
/** One copy of wasm-bindgen's JavaScript, with what scripts/lib/glue-loader.mjs adds. */
export interface Glue extends Bindings {
    default(options: {
        module_or_path: WebAssembly.Module;
    }): Promise<WebAssembly.Exports>;
    initSync(options: {
        module: WebAssembly.Module;
    }): WebAssembly.Exports;
    replaceExports(exports: WebAssembly.Exports): void;
}
