// Reads a score, and the scale it is on, from the page's own controls.
import type { Rating } from "../lib/types.js";

export function all<Found extends Element = HTMLElement>(parent: ParentNode | null, selector: string): Found[] {
  return [...(parent?.querySelectorAll<Found>(selector) ?? [])];
}

/** Looks an id up in the document or shadow tree that `near` is in. */
export function byId(near: Element, id: string): HTMLElement | null {
  const tree = near.getRootNode();
  return tree instanceof Document || tree instanceof DocumentFragment ? tree.getElementById(id) : null;
}

/** The controls of this name in the form that `near` is in. */
export function named(near: Element, name: string): HTMLInputElement[] {
  return all(near.closest("form") ?? (near.getRootNode() as ParentNode), `[name="${CSS.escape(name)}"]`);
}

/** The number that a text starts with: "3 points", or "2,5" with a decimal comma. */
export function numberIn(text: string | null | undefined): number | null {
  const value = parseFloat(text?.replace(",", ".") ?? "");
  return Number.isFinite(value) ? value : null;
}

/** The ends of a scale. Fewer than two different choices are no scale. */
export function scaleOf(choices: (number | null)[]): Rating {
  const values = choices.filter((value) => value !== null);
  const [min, max] = [Math.min(...values), Math.max(...values)];
  return min < max ? { min, max } : {};
}

/**
 * Reads a select, a radio (or an element around radios), or an input with `min` and `max`.
 * `data-peerhint-min` and `data-peerhint-max` give a scale that the control itself does not show.
 *
 * @param unchosen  a value that stands for "no score yet"
 */
export function ratingOf(control: HTMLElement | null | undefined, unchosen?: number): Rating | undefined {
  if (!control) return undefined;
  const valueOf = (choice?: { value: string }): number | null => {
    const value = numberIn(choice?.value);
    return value === unchosen ? null : value;
  };

  let rating: Rating;
  if (control instanceof HTMLSelectElement) {
    rating = {
      score: valueOf(control),
      ...scaleOf([...control.options].filter(({ disabled }) => !disabled).map(valueOf)),
    };
  } else if (control instanceof HTMLInputElement && control.type !== "radio") {
    rating = { score: valueOf(control), min: numberIn(control.min), max: numberIn(control.max) };
  } else {
    const radios =
      control instanceof HTMLInputElement
        ? named(control, control.name)
        : all<HTMLInputElement>(control, "[type=radio]");
    rating = { score: valueOf(radios.find(({ checked }) => checked)), ...scaleOf(radios.map(valueOf)) };
  }
  const { peerhintMin, peerhintMax } = control.dataset;
  return { ...rating, min: numberIn(peerhintMin) ?? rating.min, max: numberIn(peerhintMax) ?? rating.max };
}
