// Asks the instructor about the sample, one question at a time.
import { byId, element, make } from "../site/elements.js";
import { offer } from "./offer.js";
import type { Built, Request, Sampled, Tagged } from "./protocol.js";

const QUESTIONS = new Map([
  ["problem", "Does it point out a problem in the work?"],
  ["suggestion", "Does it suggest a change?"],
  ["praise", "Does it praise the work?"],
  ["harsh", "Is it insulting or dismissive?"],
]);

const KEYS = new Map([
  ["y", "yes"],
  ["n", "no"],
  ["s", "skip"],
  ["u", "undo"],
]);

interface Answer {
  text: string;
  label: string;
  /** Undefined for a skipped question. */
  yes: boolean | undefined;
}

export class Tagging {
  readonly #send: (request: Request) => void;
  readonly #link = make("a", { download: "tags.csv" });
  /** In the order given. They outlast a report, so changing a column or the model loses none. */
  readonly #answers: Answer[] = [];
  #sample: Sampled[] = [];
  #asking: Omit<Answer, "yes"> | undefined;
  #unsaved = false;

  constructor(send: (request: Request) => void) {
    this.#send = send;
    byId("yes").onclick = () => this.#answer(true);
    byId("no").onclick = () => this.#answer(false);
    byId("skip").onclick = () => this.#answer(undefined);
    byId("undo").onclick = () => {
      this.#answers.pop();
      this.#changed();
    };
    byId("labels").onchange = () => this.#ask();
    byId("save-tags").onclick = () => send({ kind: "tags", tagged: this.#tagged() });
    // Only within the results, so that the letters stay free for typing and for screen readers elsewhere.
    byId("results").onkeydown = (event) => {
      const button = byId("tagging").hidden ? undefined : KEYS.get(event.key.toLowerCase());
      if (!button || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      byId(button).click();
    };
    addEventListener("beforeunload", (event) => {
      if (this.#unsaved) event.preventDefault();
    });
  }

  start({ sample, labels }: Built): void {
    const kept = this.#labels().filter((label) => labels.includes(label));
    const boxes = labels.map((value, at) => {
      const checked = kept.length > 0 ? kept.includes(value) : at === 0;
      return make("label", {}, make("input", { type: "checkbox", value, checked }), ` ${value}`);
    });
    for (const old of byId("labels").querySelectorAll("label")) old.remove();
    byId("labels").append(...boxes);
    this.#sample = sample;
    this.#ask();
    this.#measure();
  }

  save(csv: Blob): void {
    offer(this.#link, csv);
    this.#link.click();
    this.#unsaved = false;
  }

  #labels(): string[] {
    return [...byId("labels").querySelectorAll("input")].filter((box) => box.checked).map((box) => box.value);
  }

  #tagged(): Tagged[] {
    const byText = new Map<string, Tagged["tags"]>();
    for (const { text, label, yes } of this.#answers) {
      if (yes !== undefined) byText.set(text, { ...byText.get(text), [label]: yes });
    }
    return [...byText].map(([text, tags]) => ({ text, tags }));
  }

  #answer(yes: boolean | undefined): void {
    if (!this.#asking) return;
    this.#answers.push({ ...this.#asking, yes });
    this.#changed();
  }

  #changed(): void {
    this.#unsaved = this.#answers.some(({ yes }) => yes !== undefined);
    this.#ask();
    this.#measure();
  }

  #measure(): void {
    const tagged = this.#tagged();
    element("#save-tags", HTMLButtonElement).disabled = tagged.length === 0;
    this.#send({ kind: "agreement", tagged });
  }

  /** Shows the first question that has no answer. */
  #ask(): void {
    const labels = this.#labels();
    const answered = new Map(labels.map((label) => [label, new Set<string>()]));
    for (const { text, label } of this.#answers) answered.get(label)?.add(text);
    const open = (text: string) => labels.find((label) => !answered.get(label)?.has(text));
    const at = this.#sample.findIndex(({ text }) => open(text) !== undefined);
    const comment = this.#sample[at];
    const label = comment && open(comment.text);
    this.#asking = comment && label !== undefined ? { text: comment.text, label } : undefined;

    const question = comment?.question ? `, in answer to “${comment.question}”` : "";
    const idle = labels.length > 0 ? "There are no more comments to tag." : "Choose a label to ask about.";
    byId("place").textContent = comment ? `Comment ${at + 1}${question}` : "";
    byId("comment").textContent = comment?.text ?? "";
    byId("ask").textContent = label === undefined ? idle : (QUESTIONS.get(label) ?? `Does it count as “${label}”?`);
  }
}
