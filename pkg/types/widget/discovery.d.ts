import type { Context } from "./context.js";
/** The attributes whose change can make or unmake a field. */
export declare const WATCHED_ATTRIBUTES: string[];
/**
 * The fields that should have a hint, in page order, each with the `<peer-hint>` that the page placed for it.
 *
 * @param made  the hints that the widget made itself
 */
export declare function findFields({ root, settings }: Context, made: Set<Element>): [HTMLElement, HTMLElement | undefined][];
/** The fields that have a hint. It is kept on the window so that a second copy of the script leaves them alone. */
export declare function claimedFields(): WeakSet<Element>;
/** The element that holds the review that a field is part of. */
export declare function reviewOf(field: HTMLElement, { root, settings }: Context): ParentNode;
