// The exports of the wasm modules: the TypeScript side of src/bindings.
import type { Analysis, Coaching, Rating, ReviewComment, Summary } from "./types.js";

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

export interface Bindings {
  version(): string;
  requiredModule(model: Uint8Array): "core" | "full";
  Detector: { open(model: Uint8Array): Promise<WasmDetector> };
  coach(analysis: Analysis, rating: Rating | undefined): Coaching;
  summarize(comments: readonly ReviewComment[], norms: unknown): Summary;
  /** In the WebGPU module only. Resolves with the reason. */
  deviceLost?(): Promise<string>;
}

/** One copy of wasm-bindgen's JavaScript, with what scripts/lib/glue-loader.mjs adds. */
export interface Glue extends Bindings {
  default(options: { module_or_path: WebAssembly.Module }): Promise<WebAssembly.Exports>;
  initSync(options: { module: WebAssembly.Module }): WebAssembly.Exports;
  replaceExports(exports: WebAssembly.Exports): void;
}
