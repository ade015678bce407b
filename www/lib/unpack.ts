// Analyses from the numbers that `pack` in src/bindings/values.rs writes.
import type { Analysis, LabelResult, Sentence, Span } from "./types.js";

const VERDICTS = ["yes", "no", "unsure"] as const;
const CONTENTS = ["empty", "bare", "generic", "specific"] as const;
const REASONS = ["not-english", "gibberish"] as const;

export function unpack(numbers: Float32Array, labels: readonly string[]): Analysis[] {
  let at = 0;
  const next = (): number => numbers[at++] ?? NaN;
  const result = (): LabelResult => ({ probability: next(), verdict: VERDICTS[next()] ?? "unsure" });
  const span = (): Span => ({ start: next(), end: next() });

  function sentence(): Sentence {
    const sentence: Sentence = { start: next(), end: next(), labels: {}, evidence: {} };
    for (const label of labels) {
      sentence.labels[label] = result();
      const words = next();
      if (words > 0) sentence.evidence[label] = repeat(words, span);
    }
    return sentence;
  }

  function analysis(): Analysis {
    const content = CONTENTS[next()] ?? "specific";
    const analysis: Analysis = { labels: {}, sentences: [], marked: {}, content, words: next() };
    const reason = REASONS[next()];
    if (reason) analysis.reason = reason;
    const sentences = next();
    for (const label of labels) {
      analysis.labels[label] = result();
      const marked = next();
      if (marked >= 0) analysis.marked[label] = marked;
    }
    analysis.sentences = repeat(sentences, sentence);
    return analysis;
  }

  const analyses: Analysis[] = [];
  while (at < numbers.length) analyses.push(analysis());
  return analyses;
}

function repeat<T>(count: number, read: () => T): T[] {
  const items: T[] = [];
  while (items.length < count) items.push(read());
  return items;
}
