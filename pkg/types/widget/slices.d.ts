import type { Detector } from "../lib/types.js";
/**
 * Thousands of new words, pasted or restored from a draft, would take the HAN longer than a frame or three. It keeps the
 * sentences that it has encoded, so reading them a slice at a time first makes the whole text cheap. A cut in the
 * wrong place costs only a little time.
 *
 * @param known  the text that this detector last read in the field
 * @returns the parts to read first; none, if there is little that is new
 */
export declare function slicesToRead(text: string, known: string, { method, engine, maxLength }: Detector): string[];
