import type { Analysis, Coaching, Rating, ReviewComment, Summary } from "./types.js";
export type ModuleName = "core" | "full" | "webgpu";
export interface ModelInfo {
    method: string;
    labels: string[];
    maxLength: number;
    /** It runs a transformer, fine-tuned or frozen. */
    hasEncoder: boolean;
}
/** The CPU modules answer at once, and the WebGPU module with a promise. */
export interface WasmDetector {
    info(): ModelInfo;
    analyze(text: string): Analysis | Promise<Analysis>;
    analyzeAll(texts: string[]): Analysis[] | Promise<Analysis[]>;
}
export interface Bindings {
    version(): string;
    requiredModule(model: Uint8Array): "core" | "full";
    Detector: {
        open(model: Uint8Array): Promise<WasmDetector>;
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
