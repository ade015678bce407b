import type { Span } from "../lib/types.js";

/** A quotation in pieces. Those at odd indexes are the words that drove the verdict. */
export type Excerpt = string[];

/** Quotes a sentence. One of more than `room` UTF-16 units is cut, between words, to a stretch at its first marked word. */
export function excerpt(text: string, sentence: Span, words: readonly Span[], room: number): Excerpt {
  const marks = [...words].sort((a, b) => a.start - b.start);
  let { start } = sentence;
  const first = marks[0];
  if (first && first.end - start > room * 0.6 && sentence.end - start > room) {
    const from = Math.max(start, first.start - Math.round(room / 4));
    const space = text.slice(from, first.start).indexOf(" ");
    if (from > start) start = space < 0 ? first.start : from + space + 1;
  }
  // The line's own ellipsis trims the end to the width at hand, so this cut only bounds the work.
  let end = Math.min(sentence.end, start + room * 2);
  if (end < sentence.end) end = start + (Math.max(0, text.slice(start, end).lastIndexOf(" ")) || end - start);

  const pieces = [start > sentence.start ? "…" : ""];
  const append = (piece: string): number => pieces.push((pieces.pop() ?? "") + piece);
  let at = start;
  for (const mark of marks) {
    if (mark.start < at || mark.end > end) continue;
    const gap = text.slice(at, mark.start);
    // Neighbouring words make one phrase.
    if (pieces.length > 1 && gap === " ") {
      pieces.pop();
      append(gap + text.slice(mark.start, mark.end));
    } else {
      append(gap);
      pieces.push(text.slice(mark.start, mark.end));
    }
    pieces.push("");
    at = mark.end;
  }
  append(text.slice(at, end) + (end < sentence.end ? "…" : ""));
  return pieces;
}
