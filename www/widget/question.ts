// Finds what belongs to a comment field on the page: its score, its question and its name.
import type { Rating } from "../lib/types.js";
import type { Settings } from "./options.js";
import { all, byId, named, ratingOf } from "./rating.js";

/** The field's own `data-peerhint-score` comes first, then the `scores` setting, then the preset. */
export function ratingFor(field: HTMLElement, { scores, host }: Settings): Rating {
  const own = field.dataset.peerhintScore;
  if (own) return ratingOf(byId(field, own) ?? named(field, own)[0]) ?? {};
  if (typeof scores === "function") return scores(field) ?? {};
  return (scores ? ratingOf(controlBeside(field, scores)) : host?.rating(field)) ?? {};
}

/** The nearest match that shares a row, fieldset or other element with this comment and with no other. */
function controlBeside(field: HTMLElement, selector: string): HTMLElement | undefined {
  for (let box = field.parentElement; box; box = box.parentElement) {
    if (all(box, "textarea, [contenteditable]").some((other) => !field.contains(other))) break;
    const [control] = all(box, selector);
    if (control) return control;
  }
  return undefined;
}

/** What the summary calls the field, or "" if the page gives it no name. */
export function titleOf(field: HTMLElement, { host }: Settings): string {
  const labelledBy = field.getAttribute("aria-labelledby")?.split(/\s+/) ?? [];
  const candidates = [
    field.dataset.peerhintTitle,
    textOf(host?.question(field)),
    labelledBy.map((id) => textOf(byId(field, id))).join(" "),
    field.getAttribute("aria-label"),
    textOf(field instanceof HTMLTextAreaElement || field instanceof HTMLInputElement ? field.labels?.[0] : null),
    textOf(field.closest("fieldset")?.querySelector("legend")),
  ];
  return candidates.map((text) => text?.replace(/\s+/g, " ").trim()).find(Boolean) ?? "";
}

/** Not `textContent`: a label may wrap its textarea, whose draft is no part of the question. */
function textOf(node: Node | null | undefined): string {
  if (!node || node instanceof HTMLTextAreaElement || node instanceof HTMLSelectElement) return "";
  return node instanceof Text ? node.data : [...node.childNodes].map(textOf).join("");
}

/** What events call the field. */
export function nameOf(field: HTMLElement): string {
  return field.getAttribute("name") || field.id || (field.dataset.criterionName ?? field.dataset.testid ?? "");
}
