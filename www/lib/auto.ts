import { Batch, sizeOf } from "./batch.js";
import type { ModelInfo } from "./bindings.js";
import { Contest } from "./contest.js";
import { type Runner, SLICE_SIZE } from "./runner.js";
import type { Model } from "./session.js";
import type { Analysis, Engine } from "./types.js";
import { hasGpu, openOnWebgpu } from "./webgpu.js";

/** Downloading the WebGPU module and compiling its shaders takes about this long, so less work cannot repay it. */
const WORTH_A_GPU_MS = 1000;

/** Characters of work from which a call counts as large. A GPU can win large calls and lose small ones. */
const LARGE = 10_000;

/** Starts on the CPU, brings in WebGPU for work that is slow there, and gives each call to the engine that measures faster. */
export class AutoRunner implements Runner {
  engine: Engine = "cpu";
  readonly info: ModelInfo;
  readonly #cpu: Runner;
  readonly #base: URL | undefined;
  /** An encoder is slow on the CPU even for one comment. */
  readonly #alwaysSlow: boolean;
  readonly #contests = { small: new Contest(), large: new Contest() };
  /** Kept until WebGPU has had its one chance. */
  #untried: Model | undefined;
  #gpu: Runner | undefined;
  #disposed = false;

  constructor(cpu: Runner, model: Model, base: URL | undefined) {
    this.info = cpu.info;
    this.#cpu = cpu;
    this.#base = base;
    this.#alwaysSlow = cpu.info.hasEncoder;
    this.#untried = model;
  }

  analyze(text: string): Analysis | Promise<Analysis> {
    if (!this.#alwaysSlow) {
      this.engine = "cpu";
      return this.#cpu.analyze(text);
    }
    const size = sizeOf(text);
    this.#startGpu(() => [text]);
    return this.#onFaster(
      this.#contestFor(size),
      (runner) => runner.analyze(text),
      () => size,
    );
  }

  async step(batch: Batch): Promise<void> {
    const before = batch.remaining;
    const contest = this.#contestFor(batch.size);
    if (this.#alwaysSlow || (contest && contest.cpuTime(before) > WORTH_A_GPU_MS)) {
      this.#startGpu(() => batch.peek(SLICE_SIZE.webgpu));
    }
    await this.#onFaster(
      contest,
      (runner) => runner.step(batch),
      () => before - batch.remaining,
    );
  }

  dispose(): void {
    this.#disposed = true;
    this.#untried = undefined;
    this.#cpu.dispose();
    this.#gpu?.dispose();
    this.#gpu = undefined;
  }

  /** Undefined for work that the CPU finishes before a GPU could answer. */
  #contestFor(size: number): Contest | undefined {
    if (size >= LARGE) return this.#contests.large;
    return this.#alwaysSlow ? this.#contests.small : undefined;
  }

  async #onFaster<T>(
    contest: Contest | undefined,
    work: (runner: Runner) => T | Promise<T>,
    done: () => number,
  ): Promise<T> {
    const runner = this.#gpu && contest?.favoursGpu() ? this.#gpu : this.#cpu;
    const start = performance.now();
    try {
      const outcome = work(runner);
      // Awaiting a finished result would add the time of every other call that is queued in this turn.
      const result = outcome instanceof Promise ? await outcome : outcome;
      contest?.record(runner.engine, performance.now() - start, done());
      this.engine = runner.engine;
      return result;
    } catch (error) {
      if (runner === this.#cpu) throw error;
      this.#dropGpu(runner, error);
      return this.#onFaster(contest, work, done);
    }
  }

  /** The CPU carries on meanwhile, so no call waits for the download or the shaders. */
  #startGpu(sample: () => string[]): void {
    const model = this.#untried;
    if (!model) return;
    this.#untried = undefined;
    this.#prepareGpu(model, new Batch(sample())).catch(reportFallback);
  }

  async #prepareGpu(model: Model, warmUp: Batch): Promise<void> {
    if (!(await hasGpu())) return;
    const gpu = await openOnWebgpu(model, this.#base);
    try {
      if (!this.#disposed) await gpu.step(warmUp);
      if (!this.#disposed) this.#gpu = gpu;
    } finally {
      if (this.#gpu !== gpu) gpu.dispose();
    }
  }

  #dropGpu(gpu: Runner, error: unknown): void {
    if (this.#gpu !== gpu) return;
    this.#gpu = undefined;
    gpu.dispose();
    reportFallback(error);
  }
}

function reportFallback(error: unknown): void {
  console.warn("peerhint: WebGPU failed, so analysis carries on on the CPU.", error);
}
