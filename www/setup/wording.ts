import { element } from "../site/elements.js";
import { h } from "../widget/dom.js";
import { type Message, type MessageKey, defaultMessages, translator } from "../widget/messages.js";
import { KNOWN_LABELS } from "../widget/wording.js";
import type { Sample } from "./preview.js";

/** The messages that most courses reword: when students see each, and a comment that earns it. The others go by key. */
const MAIN: Partial<Record<string, Sample & { when: string }>> = {
  "add-fix": { when: "After a problem with no fix", text: "The last paragraph is confusing.", score: 3 },
  "name-problem": { when: "After a low score with no problem named", text: "No.", score: 1 },
  "be-specific": { when: "After praise that says nothing", text: "Great job, well done!", score: 4 },
  rephrase: { when: "After a harsh remark", text: "This is lazy garbage.", score: 1 },
};

interface Entry {
  standard: Message;
  read(): Message;
  rows: HTMLElement[];
}

/** A text box for each of the widget's messages, and for each plural form of one that has them. */
export class Wording {
  readonly #entries = new Map<string, Entry>();

  /** @param onSample  is given a comment that brings up the message that is being edited */
  constructor(private readonly onSample: (sample: Sample) => void) {
    for (const [key, standard] of Object.entries(defaultMessages)) this.#add(key, standard);
  }

  /** Makes room for the labels that only a course's model has, in place of the last model's. */
  offer(labels: readonly string[]): void {
    const own = labels.filter((label) => !KNOWN_LABELS.some((known) => known === label));
    const keys = own.map((label): MessageKey => `label-${label}`);
    for (const [key, { rows }] of this.#entries) {
      if (key in defaultMessages || keys.some((kept) => kept === key)) continue;
      for (const row of rows) row.remove();
      this.#entries.delete(key);
    }
    const say = translator({}, reportError);
    for (const key of keys) if (!this.#entries.has(key)) this.#add(key, say(key));
  }

  get changed(): Record<string, Message> {
    const changed = [...this.#entries].filter(([, one]) => JSON.stringify(one.read()) !== JSON.stringify(one.standard));
    return Object.fromEntries(changed.map(([key, entry]) => [key, entry.read()]));
  }

  #add(key: string, standard: Message): void {
    const rows: HTMLElement[] = [];
    function box(name: string, value: string): HTMLInputElement {
      const input = Object.assign(h("input"), { type: "text", id: `message ${name}`.replace(/\s/g, "_"), value });
      input.placeholder = "Switched off";
      rows.push(h("div", "field", Object.assign(h("label", "", name), { htmlFor: input.id }), input));
      return input;
    }

    let read: () => Message;
    if (typeof standard === "string") {
      const main = MAIN[key];
      const input = box(main?.when ?? key, standard);
      if (main) input.addEventListener("focus", () => this.onSample(main));
      read = () => input.value;
    } else {
      const [one, other] = [box(`${key} (one)`, standard.one ?? ""), box(`${key} (several)`, standard.other)];
      read = () => ({ one: one.value, other: other.value });
    }
    this.#entries.set(key, { standard, read, rows });
    element(key in MAIN ? "#wording" : "#more-wording", HTMLElement).append(...rows);
  }
}
