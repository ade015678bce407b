import type { Detector, LoadOptions, Rating } from "../lib/types.js";
import type { Messages } from "./messages.js";
import { type Preset, type PresetName, presets } from "./presets.js";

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

export function settle(options: Options): Settings {
  checkChoice("preset", options.preset, Object.keys(presets));
  checkChoice("theme", options.theme, ["auto", "light", "dark"]);
  for (const name of ["fields", "mute", "scores", "submit"] as const) {
    const selector = options[name];
    if (typeof selector === "string") checkSelector(name, selector);
  }
  const host = options.preset && presets[options.preset];
  return { ...options, host, fields: options.fields ?? host?.fields, submit: options.submit ?? host?.submit };
}

function checkChoice(name: string, value: string | undefined, choices: string[]): void {
  if (value === undefined || choices.includes(value)) return;
  throw new TypeError(`There is no ${name} "${value}". Use one of: ${choices.join(", ")}.`);
}

export function checkSelector(name: string, selector: string): void {
  try {
    document.createDocumentFragment().querySelector(selector);
  } catch (cause) {
    throw new TypeError(
      `The ${name} setting "${selector}" is not a CSS selector. Write one such as "#id" or ".class".`,
      { cause },
    );
  }
}
