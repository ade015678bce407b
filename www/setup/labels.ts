import { element } from "../site/elements.js";
import { fill, h } from "../widget/dom.js";

/** A tick box for each label of the model in the preview. */
export class Labels {
  #boxes = new Map<string, HTMLInputElement>();

  offer(labels: readonly string[]): void {
    // The widget asks for a harsh comment to be rephrased whatever is chosen.
    const offered = labels.filter((label) => label !== "harsh");
    if (offered.join() === [...this.#boxes.keys()].join()) return;
    const box = (label: string) =>
      Object.assign(h("input"), { type: "checkbox", checked: this.#boxes.get(label)?.checked ?? true });
    this.#boxes = new Map(offered.map((label) => [label, box(label)]));
    const rows = [...this.#boxes].map(([label, input]) => h("label", "check", input, label));
    fill(element("#labels", HTMLElement), ...rows);
  }

  /** Undefined when all are ticked, which is the default. */
  get chosen(): string[] | undefined {
    const ticked = [...this.#boxes].filter(([, box]) => box.checked).map(([label]) => label);
    return ticked.length < this.#boxes.size ? ticked : undefined;
  }
}
