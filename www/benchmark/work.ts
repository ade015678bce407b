// The kinds of work that are timed.
import type { Analysis, Detector } from "../lib/types.js";

export interface Work {
  /** Comments in a call. One goes to `analyze`, and more to `analyzeAll`. */
  size: number;
  /** Short calls are repeated and averaged, since browsers round their clocks to as much as a millisecond. */
  calls: number;
}

export type Plan = readonly [single: Work, batch: Work, large: Work];

export const FULL_PLAN: Plan = [
  { size: 1, calls: 100 },
  { size: 100, calls: 3 },
  { size: 10_000, calls: 1 },
];

/** Enough to show that the engines agree. */
export const SOFTWARE_PLAN: Plan = [
  { size: 1, calls: 5 },
  { size: 10, calls: 1 },
  { size: 30, calls: 1 },
];

/** About the longest that one batch may take. An encoder would need many minutes for 10,000 comments. */
export const PATIENCE_MS = 30_000;

/** The large batch, cut down to a multiple of the small one if that took so long that it must be. */
export function affordable([, batch, large]: Plan, batchMs: number): Work {
  const batches = Math.max(2, Math.floor(PATIENCE_MS / batchMs));
  return { ...large, size: Math.min(large.size, batches * batch.size) };
}

export function nameOf({ size }: Work): string {
  return size === 1 ? "One comment" : `Batch of ${size.toLocaleString("en")}`;
}

/** From text to result, as a caller sees it. `ms` is the mean for a call. */
export async function time(
  detector: Detector,
  { size, calls }: Work,
  texts: string[],
): Promise<{ ms: number; analyses: Analysis[] }> {
  const results: (Analysis | Analysis[])[] = [];
  const start = performance.now();
  for (let at = 0; at < texts.length; at += size) {
    const call = size === 1 ? detector.analyze(texts[at] ?? "") : detector.analyzeAll(texts.slice(at, at + size));
    results.push(await call);
  }
  return { ms: (performance.now() - start) / calls, analyses: results.flat() };
}
