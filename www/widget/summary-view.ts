import { chip, fill, h, icon, whenChanged } from "./dom.js";
import { Panel } from "./panel.js";

export interface SummaryContent {
  lang: string;
  title: string;
  written: string;
  counts: { label: string; text: string; comparison: string; none: boolean }[];
  copies: string[];
  revisitTitle: string;
  revisit: { index: number; title: string; reason: string }[];
  footer: string;
}

/** Draws a `<peer-summary>`. It is not a live region: each change in it has just been announced by a hint. */
export class SummaryView {
  readonly panel: Panel;

  constructor(
    element: HTMLElement,
    private readonly goTo: (index: number) => void,
  ) {
    this.panel = new Panel(element);
  }

  readonly show = whenChanged((content: SummaryContent) => {
    const { counts, copies, revisit } = content;
    const compared = counts.some(({ comparison }) => comparison);
    const card = h(
      "div",
      "summary",
      h("p", "heading", h("strong", "", content.title), " ", h("span", "small", content.written)),
      counts.length > 0 &&
        h(
          "ul",
          compared ? "counts compared" : "counts",
          ...counts.map((count) =>
            h(
              "li",
              count.none ? "none" : "",
              chip(count),
              " ",
              count.comparison && h("span", "small", count.comparison),
            ),
          ),
        ),
      ...copies.map((text) => h("p", "line step", icon("copies"), text)),
      revisit.length > 0 &&
        h(
          "div",
          "revisit",
          h("strong", "", content.revisitTitle),
          h("ul", "", ...revisit.map((box) => h("li", "", this.#link(box), " ", h("span", "small", box.reason)))),
        ),
      content.footer && h("p", "small", content.footer),
    );
    card.setAttribute("role", "group");
    card.setAttribute("aria-label", content.title);
    this.panel.box.lang = content.lang;
    fill(this.panel.box, card);
  });

  #link({ index, title }: { index: number; title: string }): HTMLElement {
    const link = h("a", "", title);
    link.href = "#";
    link.onclick = (event) => {
      // The address belongs to the host's router, and a field may have no id to link to.
      event.preventDefault();
      this.goTo(index);
    };
    return link;
  }
}
