import type { Bindings } from "./bindings.js";
import type { Compiled } from "./compile.js";
import { explain, PeerhintError } from "./errors.js";
import { Instance } from "./instance.js";
import type { Analysis, Coaching, Rating, ReviewComment, Summary } from "./types.js";

/** The rules are in Rust. They need no model, so they have a small instance that outlives every detector. */
let rules: { core: Compiled; instance: Instance } | undefined;

export async function prepareCoaching(core: Compiled): Promise<void> {
  rules ??= { core, instance: await Instance.create(core) };
}

/** What a comment does and its one next step, as message keys. Needs an earlier `load`. */
export function coach(analysis: Analysis, rating?: Rating): Coaching {
  const usage = "coach() takes a result of analyze(), and { score, max, min } as numbers";
  return applyRules(usage, (bindings) => bindings.coach(analysis, rating));
}

/** Sums up a review, and compares it with the class when given a parsed norms file. Needs an earlier `load`. */
export function summarize(comments: readonly ReviewComment[], norms?: unknown): Summary {
  const usage = "summarize() takes an array of { text, analysis }, and optionally a parsed norms file";
  return applyRules(usage, (bindings) => bindings.summarize(comments, norms));
}

function applyRules<T>(usage: string, work: (bindings: Bindings) => T): T {
  if (!rules) throw new PeerhintError("not-loaded", "The coaching rules are not loaded yet. Await load() first.");
  if (rules.instance.failure) rules.instance = Instance.createSync(rules.core);
  try {
    return rules.instance.call(work);
  } catch (error) {
    throw explain(error, "bad-input", (detail) => `${usage}: ${detail}.`);
  }
}
