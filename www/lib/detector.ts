import { Batch } from "./batch.js";
import { disposedError, explain, PeerhintError, typeName } from "./errors.js";
import type { RubricRunner } from "./rubric.js";
import type { Runner } from "./runner.js";
import type { Analysis, Detector } from "./types.js";

/** The object that users hold. Its methods are closures, so `texts.map(detector.analyze)` works. */
export function createDetector(runner: Runner | RubricRunner): Detector {
  const { method, labels, criteria, maxLength } = { labels: [], criteria: [], ...runner.info };
  let disposed = false;

  async function attempt<T>(work: () => T | Promise<T>): Promise<T> {
    if (disposed) throw disposedError();
    try {
      return await work();
    } catch (error) {
      throw failed(error);
    }
  }

  function forHints(): Runner {
    if ("step" in runner) return runner;
    throw new PeerhintError("wrong-model", "This is a rubric model. Use score(), not analyze() or analyzeAll().");
  }

  function forRubric(): RubricRunner {
    if ("score" in runner) return runner;
    throw new PeerhintError("wrong-model", "This is a hint model. Use analyze() or analyzeAll(), not score().");
  }

  function analyzeAll(texts: unknown): Promise<Analysis[]> {
    const hints = forHints();
    if (!Array.isArray(texts)) {
      throw new PeerhintError("bad-input", `analyzeAll() got ${typeName(texts)}. Pass an array of strings.`);
    }
    // All are checked before any work starts, and copied, as the caller may reuse the array while this runs.
    const batch = new Batch(Array.from(texts, (text, index) => checkText(text, maxLength, index)));
    return batch.finish(() => hints.step(batch));
  }

  /** The input has been checked, so an error that Rust returns is the engine's. */
  function failed(error: unknown): PeerhintError {
    return runner.engine === "webgpu"
      ? explain(
          error,
          "webgpu-lost",
          (detail) => `The WebGPU device failed or was lost (${detail}). Use the engine "auto".`,
        )
      : explain(error, "crashed", (detail) => `The analysis failed (${detail}). This is a bug to report.`);
  }

  return {
    get engine() {
      return runner.engine;
    },
    method,
    // A copy, as V8 loops slowly over a frozen array, and the runner reads its own for every sentence.
    labels: Object.freeze([...labels]),
    criteria: Object.freeze(criteria),
    maxLength,
    analyze: (text) => attempt(() => forHints().analyze(checkText(text, maxLength))),
    analyzeAll: (texts) => attempt(() => analyzeAll(texts)),
    score: (text) => attempt(() => forRubric().score(checkText(text, maxLength))),
    dispose() {
      disposed = true;
      runner.dispose();
    },
  };
}

/** Length is checked here as well as in Rust so that a huge text is refused before it is copied into wasm memory. */
function checkText(text: unknown, maxLength: number, index?: number): string {
  if (typeof text === "string" && !isLongerThan(text, maxLength)) return text;
  const which = index === undefined ? "The text" : `The text at index ${index}`;
  throw typeof text === "string"
    ? new PeerhintError(
        "too-long",
        `${which} is longer than the limit of ${maxLength} characters. Analyse it in parts.`,
      )
    : new PeerhintError("bad-input", `${which} is ${typeName(text)}. Pass a string, such as a field's value.`);
}

/** A character takes one or two UTF-16 units. */
function isLongerThan(text: string, characters: number): boolean {
  return text.length > characters && (text.length > 2 * characters || Array.from(text).length > characters);
}
