import type { Detector } from "../lib/types.js";

/** UTF-16 units: about 300 words, a few milliseconds of work. */
const SLICE = 2000;

/**
 * Thousands of new words, pasted or restored from a draft, would take the HAN longer than a frame or three. It keeps the
 * sentences that it has encoded, so reading them a slice at a time first makes the whole text cheap. A cut in the
 * wrong place costs only a little time.
 *
 * @param known  the text that this detector last read in the field
 * @returns the parts to read first; none, if there is little that is new
 */
export function slicesToRead(text: string, known: string, { method, engine, maxLength }: Detector): string[] {
  if (method !== "han" || engine !== "cpu" || text.length > maxLength) return [];
  const slices: string[] = [];
  let start = 0;
  for (const { index } of text.matchAll(/[.!?]\s|\n|$/g)) {
    if (index - start < SLICE && index < text.length) continue;
    slices.push(text.slice(start, index + 1));
    start = index + 1;
  }
  const fresh = slices.filter((slice) => !known.includes(slice));
  return fresh.length > 2 ? fresh : [];
}
