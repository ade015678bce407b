import type { Context } from "./context.js";
import { WATCHED_ATTRIBUTES, claimedFields, findFields, reviewOf } from "./discovery.js";
import { Field } from "./field.js";
import { Review } from "./review.js";

/** Milliseconds between looks for what fires no event: scripts set `value` silently. It runs only while there are fields. */
const POLL = 400;

/** Keeps a hint on each field, and a summary on each form, as the page changes. */
export class Page {
  readonly #fields = new Map<HTMLElement, Field>();
  readonly #reviews = new Map<ParentNode, Review>();
  readonly #observer: MutationObserver;
  #frame: number | undefined;
  #poll: number | undefined;

  /** @param onFields  called whenever the page is found to have fields */
  constructor(
    private readonly context: Context,
    private readonly onFields: () => void,
  ) {
    // However busy the page is, it is searched at most once a frame, and before that frame is painted.
    this.#observer = new MutationObserver(() => (this.#frame ??= requestAnimationFrame(() => this.scan())));
    this.#observer.observe(context.root, { childList: true, subtree: true, attributeFilter: WATCHED_ATTRIBUTES });
  }

  get hasFields(): boolean {
    return this.#fields.size > 0;
  }

  scan(): void {
    cancelAnimationFrame(this.#frame ?? 0);
    this.#frame = undefined;
    const made = [...this.#fields.values()].filter(({ placed }) => !placed).map(({ hint }) => hint.element);
    if (this.#keep(findFields(this.context, new Set(made)))) this.check();
    if (this.hasFields) this.onFields();
  }

  /** After a change of settings or model. */
  redraw(): void {
    for (const field of this.#fields.values()) {
      if (!this.context.detector) field.reset();
      field.draw();
    }
    this.#changed();
    this.check();
  }

  check(): void {
    for (const part of [...this.#fields.values(), ...this.#reviews.values()]) {
      try {
        part.check();
      } catch (error) {
        this.context.report(error);
      }
    }
  }

  remove(): void {
    this.#observer.disconnect();
    cancelAnimationFrame(this.#frame ?? 0);
    this.#keep([]);
  }

  readonly #changed = (): void => {
    for (const review of this.#reviews.values()) review.stale = true;
  };

  /** Makes these the fields that have hints, and says whether any is new. */
  #keep(found: [HTMLElement, HTMLElement | undefined][]): boolean {
    const claimed = claimedFields();
    const wanted = new Map(found);
    for (const [element, field] of this.#fields) {
      if (wanted.has(element) && wanted.get(element) === field.placed) continue;
      field.remove();
      this.#fields.delete(element);
      claimed.delete(element);
    }

    const kept = this.#fields.size;
    const groups = new Map<ParentNode, Field[]>();
    for (const [element, placed] of found) {
      if (!claimed.has(element)) this.#fields.set(element, new Field(element, placed, this.context, this.#changed));
      claimed.add(element);
      const field = this.#fields.get(element);
      const scope = reviewOf(element, this.context);
      if (field) groups.set(scope, [...(groups.get(scope) ?? []), field]);
    }
    this.#group(groups);

    if (this.hasFields) {
      this.#poll ??= setInterval(() => document.hidden || this.check(), POLL);
    } else {
      clearInterval(this.#poll);
      this.#poll = undefined;
    }
    return this.#fields.size > kept;
  }

  #group(groups: Map<ParentNode, Field[]>): void {
    for (const [scope, review] of this.#reviews) {
      if (groups.has(scope)) continue;
      review.remove();
      this.#reviews.delete(scope);
    }
    for (const [scope, fields] of groups) {
      const review = this.#reviews.get(scope) ?? new Review(scope, this.context);
      this.#reviews.set(scope, review);
      review.stale ||=
        fields.length !== review.fields.length || fields.some((field, index) => field !== review.fields[index]);
      review.fields = fields;
      review.place();
    }
  }
}
