import { element } from "../site/elements.js";
import { h } from "../widget/dom.js";
import widgetStyles from "../widget/styles.css";

/** What each `--peerhint-` colour is called here. */
const NAMES = {
  problem: "Problem",
  suggestion: "Suggestion",
  praise: "Praise",
  next: "Next step",
  text: "Text",
  muted: "Quiet text",
  background: "Background",
  border: "Border",
};

/** WCAG 2's least contrast for small text. */
const READABLE = 4.5;

/** A colour input for each of the widget's colours. One that is left alone shows the theme's own. */
export class Colours {
  readonly #inputs = new Map<string, HTMLInputElement>();
  readonly #chosen = new Map<string, string>();

  constructor() {
    for (const [name, text] of Object.entries(NAMES)) {
      const input = Object.assign(h("input"), { type: "color" });
      input.addEventListener("input", () => this.#chosen.set(name, input.value));
      this.#inputs.set(name, input);
      element("#colours", HTMLElement).append(h("label", "check", input, text));
    }
  }

  follow(dark: boolean): void {
    for (const [name, input] of this.#inputs) if (!this.#chosen.has(name)) input.value = standardColour(name, dark);
  }

  restore(): void {
    this.#chosen.clear();
  }

  get changed(): Record<string, string> {
    return Object.fromEntries([...this.#chosen].map(([name, value]) => [`--peerhint-${name}`, value]));
  }

  get warnings(): string[] {
    const light = (name: string): number => luminance(this.#inputs.get(name)?.value ?? "") + 0.05;
    const faint = Object.entries(NAMES).filter(([name]) => {
      const ratio = light(name) / light("background");
      return name !== "background" && name !== "border" && Math.max(ratio, 1 / ratio) < READABLE;
    });
    const list = faint.map(([, text]) => text).join(", ");
    return list ? [`These colours are hard to read on the background: ${list}.`] : [];
  }
}

/** The widget's stylesheet gives each default twice: for the light theme, then for the dark. */
function standardColour(name: string, dark: boolean): string {
  const defaults = [...widgetStyles.matchAll(new RegExp(`--peerhint-${name}, (#[\\da-f]{6})`, "g"))];
  return defaults[dark ? 1 : 0]?.[1] ?? "";
}

/** WCAG 2's relative luminance of "#rrggbb". */
function luminance(colour: string): number {
  const channel = (at: number): number => {
    const value = parseInt(colour.slice(at, at + 2), 16) / 255;
    return value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
  };
  return 0.2126 * channel(1) + 0.7152 * channel(3) + 0.0722 * channel(5);
}
