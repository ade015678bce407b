import type { Rating } from "../lib/types.js";
import type { Settings } from "./options.js";
/** The field's own `data-peerhint-score` comes first, then the `scores` setting, then the preset. */
export declare function ratingFor(field: HTMLElement, { scores, host }: Settings): Rating;
/** What the summary calls the field, or "" if the page gives it no name. */
export declare function titleOf(field: HTMLElement, { host }: Settings): string;
/** What events call the field. */
export declare function nameOf(field: HTMLElement): string;
