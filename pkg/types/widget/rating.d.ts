import type { Rating } from "../lib/types.js";
export declare function all<Found extends Element = HTMLElement>(parent: ParentNode | null, selector: string): Found[];
/** Looks an id up in the document or shadow tree that `near` is in. */
export declare function byId(near: Element, id: string): HTMLElement | null;
/** The controls of this name in the form that `near` is in. */
export declare function named(near: Element, name: string): HTMLInputElement[];
/** The number that a text starts with: "3 points", or "2,5" with a decimal comma. */
export declare function numberIn(text: string | null | undefined): number | null;
/** The ends of a scale. Fewer than two different choices are no scale. */
export declare function scaleOf(choices: (number | null)[]): Rating;
/**
 * Reads a select, a radio (or an element around radios), or an input with `min` and `max`.
 * `data-peerhint-min` and `data-peerhint-max` give a scale that the control itself does not show.
 *
 * @param unchosen  a value that stands for "no score yet"
 */
export declare function ratingOf(control: HTMLElement | null | undefined, unchosen?: number): Rating | undefined;
