import type { Messages } from "./messages.js";
import type { Options } from "./options.js";
import { type Report, reasonOf } from "./report.js";

const TEXT = ["preset", "fields", "mute", "scores", "submit", "model", "engine", "base", "theme"];

/** Reads a script tag's `data-` attributes. Values are checked where the options are: by `attach` and `load`. */
export function optionsFrom(data: DOMStringMap, report: Report): Options {
  // An empty attribute, as a template leaves for a setting that is not filled in, means the default.
  const text = (name: string): string | undefined => data[name]?.trim() || undefined;
  const flag = (name: string): boolean | undefined =>
    name in data ? !/^(false|off|no|0)$/i.test(text(name) ?? "") : undefined;

  function jsonOrUrl(name: string): Messages | string | undefined {
    const value = text(name);
    if (!value?.startsWith("{")) return value;
    try {
      return JSON.parse(value) as Messages;
    } catch (error) {
      report(
        `data-${name} is ignored, because it is not JSON (${reasonOf(error)}). Write data-${name}='{"key": "value"}'.`,
      );
      return undefined;
    }
  }

  return {
    ...Object.fromEntries(TEXT.map((name) => [name, text(name)])),
    labels: text("labels")
      ?.split(/[\s,]+/)
      .filter(Boolean),
    messages: jsonOrUrl("messages"),
    norms: jsonOrUrl("norms"),
    summary: flag("summary"),
    silent: flag("silent"),
  };
}
