import { type Context, isShown } from "./context.js";
import { emit } from "./events.js";
import type { Field } from "./field.js";
import { all } from "./rating.js";
import { summaryOf } from "./summary.js";
import { SummaryView } from "./summary-view.js";

const SUBMIT_BUTTONS = "button:not([type]), [type=submit]";

/** The fields of one form: their summary, and the event that gives their verdicts when they are handed in. */
export class Review {
  fields: Field[] = [];
  /** Set when the summary no longer matches the fields. */
  stale = true;
  #summary: { element: HTMLElement; view: SummaryView; own: boolean } | undefined;
  readonly #listeners = new AbortController();

  constructor(
    private readonly scope: ParentNode,
    private readonly context: Context,
  ) {
    // Captured, so that the fields are read before the host's own handler clears them or leaves the page.
    const options = { capture: true, passive: true, signal: this.#listeners.signal };
    const onClick = ({ target }: Event): void => {
      const { submit } = context.settings;
      const button = submit && target instanceof Element ? target.closest(submit) : null;
      if (button && this.#owns(button)) this.#submitted().catch(context.report);
    };
    const onSubmit = ({ target }: Event): void => {
      if (!context.settings.submit && target === scope) this.#submitted().catch(context.report);
    };
    // A root inside the form does not see the form's events, but their tree does.
    const tree = scope.getRootNode();
    tree.addEventListener("click", onClick, options);
    tree.addEventListener("submit", onSubmit, options);
  }

  /** Finds the page's own `<peer-summary>`, or makes one. A lone comment has its hint, and needs no summary. */
  place(): void {
    const own = this.#summary?.own ? this.#summary.element : undefined;
    const placed = all(this.scope, "peer-summary").find(
      (element) => element !== own && (element === this.#summary?.element || !element.shadowRoot?.firstChild),
    );
    const wanted = this.context.settings.summary !== false && (placed !== undefined || this.fields.length > 1);
    if (!wanted || (placed ?? own) !== this.#summary?.element) this.#removeSummary();
    if (!wanted) return;

    if (!this.#summary) {
      const element = placed ?? document.createElement("peer-summary");
      element.hidden = true;
      this.#summary = { element, own: !placed, view: new SummaryView(element, (index) => this.fields[index]?.focus()) };
      this.stale = true;
    }
  }

  check(): void {
    // While a button is held down nothing may move, or the click could miss it.
    if (!this.#summary || document.documentElement.matches(":active")) return;
    const { element, view, own } = this.#summary;
    if (this.stale) {
      this.stale = false;
      const content = isShown(this.context) ? summaryOf(this.fields, this.context) : undefined;
      if (content) view.show(content);
      element.toggleAttribute("hidden", !content);
    }
    if (own && !element.hidden) this.#insert(element, view);
    view.panel.setTheme(this.context.settings.theme);
  }

  remove(): void {
    this.#listeners.abort();
    this.#removeSummary();
  }

  #removeSummary(): void {
    this.#summary?.view.panel.clear();
    this.#summary?.element.removeAttribute("hidden");
    if (this.#summary?.own) this.#summary.element.remove();
    this.#summary = undefined;
  }

  #owns(button: Element): boolean {
    return this.scope.contains(button) || ("form" in button && button.form === this.scope);
  }

  /** The summary goes below the buttons. Above them, it would push them about as it grew. */
  #insert(summary: HTMLElement, view: SummaryView): void {
    const last = this.fields.map(({ hint }) => hint.element).findLast(({ offsetWidth }) => offsetWidth > 0);
    if (!last) return;
    const buttons = all(this.scope, this.context.settings.submit ?? SUBMIT_BUTTONS).filter(
      (one) => one.offsetWidth > 0,
    );
    const button =
      buttons.find((one) => last.compareDocumentPosition(one) & Node.DOCUMENT_POSITION_FOLLOWING) ??
      (this.context.settings.submit ? buttons.at(-1) : undefined);
    view.panel.fit(Math.max(...this.fields.map((field) => field.hint.width)));

    // The whole row of buttons: the largest element around this one that holds no comment.
    let row: Element = button ?? last;
    const holdsComment = (box: Element): boolean => this.fields.some(({ element }) => box.contains(element));
    while (row.parentElement && !holdsComment(row.parentElement)) row = row.parentElement;
    // Nothing may come between the rows of a table or the items of a list.
    if (row.matches("td, th, tr, tbody, tfoot, li")) row = button?.closest("td, th, li")?.lastElementChild ?? last;
    while (row.nextElementSibling?.matches("button, input, a")) row = row.nextElementSibling;
    if (row !== summary && row.nextElementSibling !== summary) row.after(summary);
  }

  /** Never waits for the model to load, and on the CPU settles in microtasks, before the page can unload. */
  async #submitted(): Promise<void> {
    const { root, settings } = this.context;
    const verdicts = await Promise.all(this.fields.map((field) => field.verdicts()));
    const fields = verdicts.map((one, index) => ({ ...one, field: one.field || String(index + 1) }));
    emit(this.scope.isConnected ? this.scope : root, "peerhint-submit", { silent: settings.silent ?? false, fields });
  }
}
