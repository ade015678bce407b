import type { Rating } from "../lib/types.js";
export interface Preset {
    /** The comment fields. */
    fields: string;
    /** The buttons that hand the review in, as opposed to saving a draft. */
    submit: string;
    /** The element that holds one review, where that is not the field's form. */
    review?: string;
    /** A wrapper around the field that the hint must stay out of. */
    wrapper?: string;
    rating(field: HTMLElement): Rating | undefined;
    /** The element that holds the field's question. */
    question(field: HTMLElement): Element | null | undefined;
}
export declare const presets: {
    expertiza: Preset;
    moodle: Preset;
    canvas: Preset;
    openedx: Preset;
};
export type PresetName = keyof typeof presets;
