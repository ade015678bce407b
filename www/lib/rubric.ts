import type { RubricInfo } from "./bindings.js";
import type { Compiled } from "./compile.js";
import { type Model, openSession } from "./session.js";
import type { Assessment } from "./types.js";

/** A rubric model. It has one engine and takes one text at a time. */
export interface RubricRunner {
  readonly engine: "cpu";
  readonly info: RubricInfo;
  score(text: string): Assessment | Promise<Assessment>;
  dispose(): void;
}

export async function openRubric(full: Compiled, model: Model): Promise<RubricRunner> {
  const session = await openSession(full, model, (bindings, bytes) => bindings.RubricScorer.open(bytes));
  return {
    engine: "cpu",
    info: await session.run((scorer) => scorer.info()),
    score: (text) => session.run((scorer) => scorer.score(text)),
    dispose: () => session.dispose(),
  };
}
