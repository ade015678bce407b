import type { Batch } from "./batch.js";
import type { ModelInfo, WasmDetector } from "./bindings.js";
import type { Compiled } from "./compile.js";
import type { Instance } from "./instance.js";
import { type Model, openSession, type Session } from "./session.js";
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

/**
 * Characters in a slice. On the CPU a slice holds the thread: about 10 ms for a HAN, and a comment or two for an
 * encoder. A GPU needs far more work to pay for each round trip.
 */
export const SLICE_SIZE = { core: 16_000, full: 300, webgpu: 100_000 };

/** A hint model on one engine. */
export class EngineRunner implements Runner {
  readonly engine: Engine;
  readonly info: ModelInfo;
  readonly #compiled: Compiled;
  readonly #session: Session<WasmDetector>;

  /** `instance` is one of `compiled` that has not opened a model yet. */
  static async open(compiled: Compiled, model: Model, instance?: Instance): Promise<EngineRunner> {
    const session = await openSession(compiled, model, (bindings, bytes) => bindings.Detector.open(bytes), instance);
    return new EngineRunner(compiled, session, await session.run((detector) => detector.info()));
  }

  private constructor(compiled: Compiled, session: Session<WasmDetector>, info: ModelInfo) {
    this.engine = compiled.name === "webgpu" ? "webgpu" : "cpu";
    this.info = info;
    this.#compiled = compiled;
    this.#session = session;
  }

  analyze(text: string): Analysis | Promise<Analysis> {
    const packed = this.#session.run((detector) => detector.analyze(text));
    const first = (numbers: Float32Array): Analysis => unpack(numbers, this.info.labels)[0] as Analysis;
    return packed instanceof Promise ? packed.then(first) : first(packed);
  }

  step(batch: Batch): Promise<void> {
    return batch.advance(SLICE_SIZE[this.#compiled.name], async (texts) =>
      unpack(await this.#session.run((detector) => detector.analyzeAll(texts)), this.info.labels),
    );
  }

  dispose(): void {
    this.#session.dispose();
  }
}
