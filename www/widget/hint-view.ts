import { chip, fill, h, icon, toned, whenChanged } from "./dom.js";
import type { Excerpt } from "./excerpt.js";
import type { Say } from "./messages.js";
import { Panel } from "./panel.js";

interface Chip {
  label: string;
  text: string;
}

export interface HintContent {
  /** What the comment does. */
  chips: Chip[];
  /** The sentence that earned each verdict. The first is always in view. */
  reasons: (Chip & { brief: Excerpt; full: Excerpt })[];
  step?: string;
  note: string;
  /** Shown while the field has focus and there is nothing else to say. */
  idle: string;
}

/** All that a hint could ever have to show. */
interface Extent {
  chips: Chip[];
  lines: string[];
}

/** Draws a hint. Its buttons are made once, so focus survives every change of verdict. */
export class HintView {
  readonly panel: Panel;
  dismissed = false;
  #words = "";
  readonly #chips = h("div", "chips");
  readonly #quote = h("div", "quote");
  readonly #line = h("div", "lines");
  readonly #idle = h("p", "idle");
  readonly #reasons = h("dl");
  readonly #about = h("p", "small");
  readonly #details = h("div", "details", this.#reasons, this.#about);
  readonly #why = h("button", "why");
  readonly #dismiss = h("button", "dismiss", icon("dismiss"));
  readonly #restore = h("button", "restore");
  readonly #spacer = h("div", "spacer");
  readonly #status = h("div", "offscreen");

  constructor(element: HTMLElement, onDismiss: () => void) {
    this.panel = new Panel(element);
    const tools = h("div", "tools", this.#why, this.#dismiss);
    const card = h("div", "card", this.#chips, this.#quote, this.#line, tools, this.#details);
    const { box } = this.panel;
    fill(box, h("div", "stack", this.#spacer, this.#idle, card), this.#restore, this.#status);
    this.#spacer.ariaHidden = "true";
    this.#status.setAttribute("role", "status");
    this.#status.setAttribute("aria-live", "polite");

    const expand = (open: boolean): void => {
      this.#why.setAttribute("aria-expanded", String(open));
      card.classList.toggle("open", open);
    };
    const dismiss = (dismissed: boolean) => (): void => {
      this.dismissed = box.classList.toggle("dismissed", dismissed);
      this.#status.textContent = "";
      expand(false);
      (dismissed ? this.#restore : this.#dismiss).focus();
      onDismiss();
    };
    expand(false);
    this.#why.onclick = () => expand(!card.classList.contains("open"));
    this.#dismiss.onclick = dismiss(true);
    this.#restore.onclick = dismiss(false);
  }

  /** The hint as a screen reader should hear it. The quotation is left out: it changes with every edit. */
  get spoken(): string {
    return this.dismissed ? "" : this.#words;
  }

  setFocused(focused: boolean): void {
    this.panel.box.classList.toggle("focused", focused);
  }

  setWording(say: Say, extent: Extent): void {
    const [lang, why, about, dismiss, restore] = [
      say("lang"),
      say("why"),
      say("about"),
      say("dismiss"),
      say("restore"),
    ];
    this.#drawWording({ lang, why, about, dismiss, restore, ...extent });
  }

  show(content: HintContent, aloud: boolean): void {
    const { chips, step, note } = content;
    const words = [...chips.map(({ text }) => `${text}.`), step || note].join(" ").trim();
    if (words !== this.#words) this.#status.textContent = aloud && !this.dismissed ? words : "";
    this.#words = words;
    this.#drawContent(content);
  }

  readonly #drawWording = whenChanged(
    (wording: Extent & Record<"lang" | "why" | "about" | "dismiss" | "restore", string>) => {
      this.panel.box.lang = wording.lang;
      this.#why.textContent = wording.why;
      this.#about.textContent = wording.about;
      this.#dismiss.title = wording.dismiss;
      this.#dismiss.setAttribute("aria-label", wording.dismiss);
      this.#restore.textContent = wording.restore;
      // Unseen cards hold the most there could be to say, so at any width and in any language the page never moves.
      const fullest = (chips: Chip[], lines: string[]): HTMLElement =>
        h(
          "div",
          "card",
          h("div", "chips", ...chips.map(({ label, text }) => chip({ label, text: shape(text) }))),
          h("div", "quote", shape("x")),
          h("div", "lines", ...lines.map((text) => line("step", shape(text)))),
          h("div", "tools", h("span", "why", shape(wording.why)), h("span", "dismiss")),
        );
      // A comment with both a problem and a fix has no next step, so every chip and a line never show together.
      const without = (label: string): Chip[] => wording.chips.filter((other) => other.label !== label);
      fill(this.#spacer, fullest(wording.chips, []), fullest(without("suggestion"), wording.lines));
    },
  );

  readonly #drawContent = whenChanged(({ chips, reasons, step, note, idle }: HintContent) => {
    const [lead] = reasons;
    const { classList } = this.panel.box;
    classList.toggle("quiet", !this.#words);
    classList.toggle("unexplained", !lead);
    this.#idle.textContent = idle;
    fill(this.#chips, ...chips.map(chip));
    fill(this.#quote, lead && quotation(lead.label, lead.brief));
    fill(this.#line, step ? line("step", step) : note && line("note", note));
    fill(
      this.#reasons,
      ...reasons.flatMap(({ label, text, full }) => [
        toned(label, h("dt", "", icon(label), text)),
        h("dd", "", quotation(label, full)),
      ]),
    );
  });
}

function line(kind: "step" | "note", text: Node | string): HTMLElement {
  return h("p", `line ${kind}`, icon(kind), text);
}

/** Takes up the room of a text without being one, so it is never copied, searched or translated. */
function shape(text: string): HTMLElement {
  const element = h("span");
  element.dataset.shape = text;
  return element;
}

function quotation(label: string, pieces: Excerpt): HTMLElement {
  const element = toned(label, h("q", "", ...pieces.map((piece, index) => (index % 2 ? h("mark", "", piece) : piece))));
  // Only English is judged, whatever language the messages are in. A browser's page translator would send it away.
  element.lang = "en";
  element.translate = false;
  return element;
}
