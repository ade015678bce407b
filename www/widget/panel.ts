import { h } from "./dom.js";
import type { Options } from "./options.js";
import css from "./styles.css";

/** A constructed sheet: unlike a `<style>`, a content security policy allows it, and all panels share the one copy. */
let sheet: CSSStyleSheet | undefined;

/** Registers `<peer-hint>` and `<peer-summary>`. They are only places to draw in: a widget fills them. */
export function defineElements(): void {
  for (const name of ["peer-hint", "peer-summary"]) {
    if (!customElements.get(name)) customElements.define(name, class extends HTMLElement {});
  }
}

/** The shadow tree of a hint or a summary, which the page's styles do not reach and whose styles do not leave. */
export class Panel {
  readonly box = h("div", "box");
  readonly #shadow: ShadowRoot;
  /** Hides the element's light children, and is the one place that inherits the page's text colour. */
  readonly #slot = h("slot");

  constructor(element: HTMLElement) {
    if (!sheet) {
      sheet = new CSSStyleSheet();
      sheet.replaceSync(css);
    }
    this.#shadow = element.shadowRoot ?? element.attachShadow({ mode: "open" });
    this.#shadow.adoptedStyleSheets = [sheet];
    this.#shadow.replaceChildren(this.box, this.#slot);
  }

  /** Follows the page, not the system: most platforms stay white when the system goes dark. Light text means a dark page. */
  setTheme(theme: Options["theme"] = "auto"): void {
    // styles.css has the slot compute its colour as `color(srgb r g b)`, in whatever space the page wrote it.
    const [red = 0, green = 0, blue = 0] = getComputedStyle(this.#slot).color.split(" ").slice(1).map(parseFloat);
    const dark = theme === "auto" ? 0.3 * red + 0.59 * green + 0.11 * blue > 0.55 : theme === "dark";
    this.box.classList.toggle("dark", dark);
  }

  /** Matches a width in pixels. Zero is unknown. */
  fit(width: number): void {
    if (width > 0) this.box.style.setProperty("--fit", `${width}px`);
  }

  clear(): void {
    this.#shadow.replaceChildren();
  }
}
