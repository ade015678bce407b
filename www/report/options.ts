// "Columns and options": a form whose fields are named after the command's flags.
import { byId, element } from "../site/elements.js";
import type { Flags, Layout } from "./protocol.js";

const form = element("#form", HTMLFormElement);

export function onOptions(update: (flags: Flags) => void): void {
  form.onsubmit = (event) => {
    event.preventDefault();
    const given = [...new FormData(form)].filter((field): field is [string, string] => field[1] !== "");
    update(Object.fromEntries(given));
  };
}

/** `layout` is missing until the file's header has been read. */
export function showOptions(flags: Flags, layout?: Layout): void {
  byId("options").hidden = false;
  for (const input of form.querySelectorAll("input")) input.value = flags[input.name] ?? "";
  const columns = layout?.columns ?? [];
  // A column with no name of its own goes by its position.
  const values = columns.map((name, at) =>
    name && columns.indexOf(name) === columns.lastIndexOf(name) ? name : String(at + 1),
  );
  for (const select of form.querySelectorAll("select")) {
    const chosen = flags[select.name];
    const extra = select.name === "compare" && layout?.sections ? ["round"] : [];
    const offered = new Set([...values, ...extra, ...(chosen ? [chosen] : [])]);
    const unset = new Option(automatic(select.name, chosen ? undefined : layout), "");
    select.replaceChildren(unset, ...[...offered].map((value) => new Option(value, value)));
    select.value = chosen ?? "";
  }
}

function automatic(flag: string, layout: Layout | undefined): string {
  if (flag === "compare") return "nothing";
  if (!layout) return "automatic";
  const found = layout.columns[layout.found[flag] ?? -1];
  if (found !== undefined) return `found: ${found}`;
  return flag === "round" && layout.sections ? "found: section rows" : "not found";
}
