// The real widget, on a sample form, reading the same attributes that the tag carries.
import { element } from "../site/elements.js";
import type { Embed } from "../site/snippet.js";
import { optionsFrom } from "../widget/attributes.js";
import { whenChanged } from "../widget/dom.js";
import { type Options, type Widget, attach } from "../widget/index.js";
import { reasonOf } from "../widget/report.js";

const SILENT = "Silent mode is on, so students see only their form.";

export interface Sample {
  text: string;
  score: number;
}

export class Preview {
  readonly #form = element("#preview", HTMLFormElement);
  readonly #note = element("#preview-note", HTMLElement);
  #widget: Widget | undefined;
  /** The settings that the widget has fetched files for. */
  #files = "";
  #ready = false;
  #fault = "";

  /** @param onLabels  hears the labels of each model that loads */
  constructor(onLabels: (labels: readonly string[]) => void) {
    this.#form.addEventListener("peerhint-ready", ({ detail }) => {
      this.#ready = true;
      onLabels(detail.detector.labels);
    });
    this.#form.addEventListener("peerhint-error", ({ detail }) => this.#complain(detail.error));
  }

  show({ data, properties }: Embed): void {
    this.#paint({ properties, dark: data.theme === "dark" });
    const files = JSON.stringify([data.model, data.engine, data.norms]);
    if (files !== this.#files) {
      // A widget reports each fault only once, so new files get a new one.
      this.#widget?.detach();
      [this.#widget, this.#files, this.#ready, this.#fault] = [undefined, files, false, ""];
    }
    if (this.#fault && !this.#ready) return;

    const written = optionsFrom(data, (error) => this.#complain(error));
    // The chosen labels are those of the last model until this one has loaded.
    const labels = this.#ready ? written.labels : undefined;
    const options: Options = { ...written, labels, preset: undefined, fields: "textarea", scores: "select" };
    if (this.#widget) this.#widget.configure(options);
    else this.#widget = attach({ ...options, root: this.#form });
    this.#say(this.#fault || (written.silent ? SILENT : ""));
  }

  /** Puts a comment and its score in the second question. */
  write({ text, score }: Sample): void {
    element("#second", HTMLTextAreaElement).value = text;
    element("#second-score", HTMLSelectElement).value = String(score);
    this.#widget?.refresh();
  }

  readonly #paint = whenChanged(({ properties, dark }: { properties: Embed["properties"]; dark: boolean }) => {
    this.#form.classList.toggle("dark", dark);
    this.#form.removeAttribute("style");
    for (const [name, value] of Object.entries(properties)) this.#form.style.setProperty(name, value);
  });

  readonly #say = whenChanged((text: string) => (this.#note.textContent = text));

  #complain(error: unknown): void {
    this.#say((this.#fault = reasonOf(error)));
  }
}
