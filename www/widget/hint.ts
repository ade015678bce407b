import { type Context, isShown } from "./context.js";
import { h, setAttribute } from "./dom.js";
import { excerpt } from "./excerpt.js";
import type { Outcome, Result } from "./field.js";
import { type HintContent, HintView } from "./hint-view.js";
import { KNOWN_LABELS, NEXT_STEPS, earnedLabels, labelText, shownLabels, stepText } from "./wording.js";

const NOTES = ["not-english", "gibberish", "too-long"] as const;

/** A `<peer-hint>` element: its place on the page, its attributes, and what it says. */
export class Hint {
  readonly element: HTMLElement;
  /** The editor's width in pixels when it was last in view. Zero for a hint that the page placed. */
  width = 0;
  readonly #view: HintView;
  /** The hint in words, for `aria-describedby`, which cannot point into a shadow tree. */
  readonly #description = h("span");
  #anchor: Element | undefined;
  #fieldHidden = false;

  constructor(
    private readonly field: HTMLElement,
    private readonly placed: HTMLElement | undefined,
    private readonly context: Context,
    onDismiss: () => void,
  ) {
    this.element = placed ?? document.createElement("peer-hint");
    if (field.id) setAttribute(this.element, "for", field.id);
    this.#view = new HintView(this.element, () => {
      this.#describe();
      onDismiss();
    });
    // Random, because two copies of the script do not share a counter.
    this.#description.id = `peerhint-${Math.random().toString(36).slice(2)}`;
    this.element.replaceChildren(this.#description);
  }

  get dismissed(): boolean {
    return this.#view.dismissed;
  }

  /** Keeps the hint under its editor, as wide as it, and in the page's colours. */
  follow(frame: HTMLElement): void {
    const { host, theme } = this.context.settings;
    if (!this.placed) {
      const anchor = anchorOf(frame, host?.wrapper);
      if (anchor !== this.#anchor || anchor.parentNode !== this.element.parentNode) anchor.after(this.element);
      this.#anchor = anchor;
      this.width = frame.offsetWidth || this.width;
      this.#view.panel.fit(this.width);
    }
    this.#fieldHidden = getComputedStyle(frame).display === "none";
    this.#view.panel.setTheme(theme);
    this.#describe();
  }

  setFocused(focused: boolean): void {
    this.#view.setFocused(focused);
  }

  draw(outcome: Outcome, aloud: boolean): void {
    const { context, element } = this;
    const result = outcome === "too-long" ? undefined : outcome;
    const written = result && result.analysis.content !== "empty";
    // A course model's own labels get no attribute: one named "hidden" or "onclick" would mean something else.
    for (const label of KNOWN_LABELS)
      setAttribute(element, label, written ? result.analysis.labels[label]?.verdict : null);
    setAttribute(element, "next", result?.coaching.next);
    setAttribute(element, "state", context.state);

    const { say } = context;
    this.#view.setWording(say, {
      chips: shownLabels(context).map((label) => ({ label, text: labelText(context, label) })),
      lines: [...NEXT_STEPS.map((step) => stepText(context, step)), ...NOTES.map((note) => say(note))],
    });
    const content = result ? this.#contentOf(result) : { chips: [], reasons: [] };
    const note = outcome === "too-long" ? outcome : result?.coaching.note;
    this.#view.show({ ...content, note: note ? say(note) : "", idle: say(written ? "quiet" : "idle") }, aloud);
    this.#describe();
  }

  remove(): void {
    this.#link(false);
    this.#view.panel.clear();
    this.#description.remove();
    for (const name of [...KNOWN_LABELS, "next", "state", "hidden"]) this.element.removeAttribute(name);
    if (!this.placed) this.element.remove();
  }

  #contentOf({ text, analysis, coaching }: Result): Omit<HintContent, "note" | "idle"> {
    const { context } = this;
    const name = (label: string) => ({ label, text: labelText(context, label) });
    const step = coaching.next ? stepText(context, coaching.next) : "";
    const labels = step && coaching.next === "rephrase" ? ["harsh"] : earnedLabels(context, analysis, coaching);
    const chips = labels.map(name).filter((chip) => chip.text);
    const reasons = chips.flatMap((chip) => {
      const sentence = analysis.sentences[analysis.marked[chip.label] ?? -1];
      if (!sentence) return [];
      const words = sentence.evidence[chip.label] ?? [];
      return [{ ...chip, brief: excerpt(text, sentence, words, 60), full: excerpt(text, sentence, words, 400) }];
    });
    return { chips, reasons, step };
  }

  #describe(): void {
    const hidden = !isShown(this.context) || this.#fieldHidden;
    this.element.toggleAttribute("hidden", hidden);
    const { spoken } = this.#view;
    if (this.#description.textContent !== spoken) this.#description.textContent = spoken;
    this.#link(!hidden);
  }

  /** Adds to the descriptions that the field has already, and takes back only what it added. */
  #link(linked: boolean): void {
    const { id } = this.#description;
    const ids = this.field.getAttribute("aria-describedby")?.split(/\s+/).filter(Boolean) ?? [];
    if (ids.includes(id) === linked) return;
    const next = linked ? [...ids, id] : ids.filter((other) => other !== id);
    setAttribute(this.field, "aria-describedby", next.join(" ") || null);
  }
}

/** The element that a hint goes after. */
function anchorOf(frame: HTMLElement, wrapper: string | undefined): Element {
  // Inside a label, the hint would become part of the field's name.
  let anchor = (wrapper ? frame.closest(wrapper) : null) ?? frame.closest("label") ?? frame;
  // Inside a flex row that cannot wrap, it would squeeze the field.
  for (let row = anchor.parentElement; row && !row.matches("form, body"); row = row.parentElement) {
    const { display, flexFlow } = getComputedStyle(row);
    if (!display.endsWith("flex") || flexFlow !== "row nowrap" || row.querySelectorAll("textarea").length > 1) break;
    anchor = row;
  }
  return anchor;
}
