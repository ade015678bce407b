import type { Detector } from "../lib/types.js";
import { type Options } from "./options.js";
export interface Widget {
    /** Changes the given options and keeps the rest. `undefined` restores a default. Throws a TypeError for a bad one. */
    configure(options: Omit<Options, "root">): void;
    /** The detector for the current options. Rejects if it cannot load. Loads it even where there is no field yet. */
    ready(): Promise<Detector>;
    /** Looks at the page now. Without this, a text or score that a script sets is noticed within half a second. */
    refresh(): void;
    /** Takes every hint, listener and timer off the page, and frees the model. */
    detach(): void;
}
/**
 * Puts hints on the comment fields of a page, now and as they appear. Nothing is fetched until there is a field.
 *
 * @throws {TypeError} for an unknown preset or theme, or a selector that does not parse
 */
export declare function attach(options?: Options): Widget;
