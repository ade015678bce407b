import type { Detector, LoadOptions, Rating } from "../lib/types.js";
import type { Messages } from "./messages.js";
import { type Preset, type PresetName } from "./presets.js";
/** Every setting of the widget. docs/widget.md gives the script tag's attribute for each. */
export interface Options extends LoadOptions {
    /** The part of the page to look in. It cannot be changed later. */
    root?: Document | ShadowRoot | HTMLElement | undefined;
    preset?: PresetName | undefined;
    /** CSS selector of the comment fields, in place of the preset's. */
    fields?: string | undefined;
    /** CSS selector of fields, or of parts of the page, that get no hints. */
    mute?: string | undefined;
    /** CSS selector of the score controls, each paired with the comment beside it; or a function that gives a field's score. */
    scores?: string | ((field: HTMLElement) => Rating | undefined) | undefined;
    /** CSS selector of the buttons that hand the review in. By default, the form's `submit` event counts. */
    submit?: string | undefined;
    /** A detector to use in place of `model`, `engine` and `base`. The widget never disposes of it. */
    detector?: Detector | Promise<Detector> | undefined;
    /** The labels that students are shown. By default, all of the model's. */
    labels?: readonly string[] | undefined;
    /** Wording by message key, or the URL of a JSON file of it. */
    messages?: Messages | string | URL | undefined;
    /** The class's norms, as `peerhint report` writes them, or the URL of that file. */
    norms?: object | string | URL | undefined;
    /** False leaves out the summary of the review. */
    summary?: boolean | undefined;
    /** Analyses and fires events, but shows nothing. */
    silent?: boolean | undefined;
    /** "auto" (the default) follows the colour of the page's text. */
    theme?: "auto" | "light" | "dark" | undefined;
}
/** Options that have been checked, with the preset's selectors filled in. */
export interface Settings extends Options {
    host: Preset | undefined;
}
export declare function settle(options: Options): Settings;
export declare function checkSelector(name: string, selector: string): void;
