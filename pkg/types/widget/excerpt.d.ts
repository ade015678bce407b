import type { Span } from "../lib/types.js";
/** A quotation in pieces. Those at odd indexes are the words that drove the verdict. */
export type Excerpt = string[];
/** Quotes a sentence. One of more than `room` UTF-16 units is cut, between words, to a stretch at its first marked word. */
export declare function excerpt(text: string, sentence: Span, words: readonly Span[], room: number): Excerpt;
