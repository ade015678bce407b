/**
 * `peerhint/widget`: hints beside the comment boxes of a review form. Importing it touches nothing.
 *
 * widget.ts finds the fields; field.ts follows one of them from keystroke to verdict; review.ts gathers a form's
 * fields for the summary and the submit event; the two views draw. What to say is decided in Rust.
 */
export type { FieldVerdicts, ResultDetail, SubmitDetail, Verdicts } from "./events.js";
export { type Message, type Messages, defaultMessages } from "./messages.js";
export type { Options } from "./options.js";
export type { PresetName } from "./presets.js";
export { type Widget, attach } from "./widget.js";
