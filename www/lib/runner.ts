import type { Batch } from "./batch.js";
import type { ModelInfo, WasmDetector } from "./bindings.js";
import type { Compiled } from "./compile.js";
import type { Bytes } from "./download.js";
import { disposedError, explain, PeerhintError } from "./errors.js";
import { Instance } from "./instance.js";
import type { Analysis, Engine } from "./types.js";
import { unpack } from "./unpack.js";

/** A way to get a model's results: on one engine, or on whichever is faster. */
export interface Runner {
  readonly engine: Engine;
  readonly info: ModelInfo;
  analyze(text: string): Analysis | Promise<Analysis>;
  /** Analyses the batch's next slice. */
  step(batch: Batch): Promise<void>;
  dispose(): void;
}

export interface Model {
  name: string;
  bytes: Bytes;
}

/**
 * Characters in a slice. On the CPU a slice holds the thread: about 10 ms for a HAN, and a comment or two for an
 * encoder. A GPU needs far more work to pay for each round trip.
 */
export const SLICE_SIZE = { core: 16_000, full: 300, webgpu: 100_000 };

interface Opened {
  instance: Instance;
  detector: WasmDetector;
}

/** One model on one engine, in an instance of its own: a crash touches no other detector, and disposal frees it all. */
export class EngineRunner implements Runner {
  readonly engine: Engine;
  readonly info: ModelInfo;
  readonly #compiled: Compiled;
  #live: (Opened & { model: Model }) | undefined;
  #reopening: Promise<void> | undefined;

  /** `instance` is one of `compiled` that has not opened a model yet. */
  static async open(compiled: Compiled, model: Model, instance?: Instance): Promise<EngineRunner> {
    return new EngineRunner(compiled, model, await openModel(compiled, model, instance));
  }

  private constructor(compiled: Compiled, model: Model, opened: Opened) {
    this.engine = compiled.name === "webgpu" ? "webgpu" : "cpu";
    this.info = opened.instance.call(() => opened.detector.info());
    this.#compiled = compiled;
    this.#live = { ...opened, model };
  }

  analyze(text: string): Analysis | Promise<Analysis> {
    const packed = this.#run((detector) => detector.analyze(text));
    const first = (numbers: Float32Array): Analysis => unpack(numbers, this.info.labels)[0] as Analysis;
    return packed instanceof Promise ? packed.then(first) : first(packed);
  }

  step(batch: Batch): Promise<void> {
    return batch.advance(SLICE_SIZE[this.#compiled.name], async (texts) =>
      unpack(await this.#run((detector) => detector.analyzeAll(texts)), this.info.labels),
    );
  }

  dispose(): void {
    this.#live?.instance.stop(disposedError());
    this.#live = undefined;
  }

  #run<T>(work: (detector: WasmDetector) => T | Promise<T>): T | Promise<T> {
    if (!this.#live) throw disposedError();
    const { instance, detector, model } = this.#live;
    if (instance.failure?.code !== "crashed") return instance.run(() => work(detector));

    this.#reopening ??= this.#reopen(model).finally(() => (this.#reopening = undefined));
    return this.#reopening.then(() => this.#run(work));
  }

  async #reopen(model: Model): Promise<void> {
    const opened = await openModel(this.#compiled, model);
    if (this.#live) this.#live = { ...opened, model };
    else opened.instance.stop(disposedError());
  }
}

async function openModel(compiled: Compiled, model: Model, unused?: Instance): Promise<Opened> {
  const instance = unused ?? (await Instance.create(compiled));
  let detector: WasmDetector;
  try {
    detector = await instance.run((bindings) => bindings.Detector.open(model.bytes));
  } catch (error) {
    throw badModel(model, error);
  }
  void instance.call((bindings) => bindings.deviceLost?.())?.then((reason) => instance.stop(deviceLost(reason)));
  return { instance, detector };
}

export function badModel(model: Model, error: unknown): PeerhintError {
  return explain(error, "bad-model", (detail) => `Could not open a model from ${model.name}: ${detail}.`);
}

function deviceLost(reason: string): PeerhintError {
  return new PeerhintError(
    "webgpu-lost",
    `The WebGPU device was lost (${reason}). Call load() again, or use the engine "auto", which carries on on the CPU.`,
  );
}
