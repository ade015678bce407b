import { PeerhintError, coach } from "../lib/index.js";
import type { Analysis, Coaching, Detector, Rating } from "../lib/types.js";
import type { Context } from "./context.js";
import { type Surface, focus, reader, surfaceOf } from "./editor.js";
import { type FieldVerdicts, type Verdicts, emit } from "./events.js";
import { Hint } from "./hint.js";
import { nameOf, ratingFor } from "./question.js";
import { slicesToRead } from "./slices.js";
import { Typing } from "./typing.js";

export interface Result {
  text: string;
  analysis: Analysis;
  rating: Rating;
  coaching: Coaching;
}

/** Undefined before the first analysis, and after one that failed. */
export type Outcome = Result | "too-long" | undefined;

function resultOf(outcome: Outcome): Result | undefined {
  return outcome === "too-long" ? undefined : outcome;
}

interface Job {
  text: string;
  detector: Detector;
}

interface Editor extends Surface {
  read: () => string;
  typing: Typing;
  listeners: AbortController;
}

/** Follows one comment field from keystroke to hint. */
export class Field {
  readonly hint: Hint;
  #outcome: Outcome;
  #editor: Editor;
  /** The analysis that the hint is waiting for or showing. The result of any other is stale. */
  #job: Job | undefined;
  /** The job that gave the outcome. */
  #done: Job | undefined;
  /** Whether the student has edited since the last result. Only then is a new one read aloud. */
  #edited = false;
  #first: Verdicts | null = null;
  #submitted = false;

  /** @param placed  the page's own `<peer-hint>` for this field, if it has one */
  constructor(
    readonly element: HTMLElement,
    readonly placed: HTMLElement | undefined,
    private readonly context: Context,
    private readonly onChange: () => void,
  ) {
    this.hint = new Hint(element, placed, context, onChange);
    this.#editor = this.#open(surfaceOf(element));
    this.draw();
  }

  get result(): Result | undefined {
    return resultOf(this.#outcome);
  }

  /** Catches up with what fires no event: an editor that came or went, and a text or score that a script set. */
  check(): void {
    const surface = surfaceOf(this.element);
    if (surface.input !== this.#editor.input || surface.frame !== this.#editor.frame) {
      this.#editor.listeners.abort();
      this.#editor = this.#open(surface);
    }
    const { read, typing, frame } = this.#editor;
    this.hint.follow(frame);

    const { detector, settings } = this.context;
    if (!detector || typing.busy) return;
    if (this.#job?.detector !== detector || this.#job.text !== read()) {
      typing.wait(0);
    } else if (this.result && this.#job === this.#done) {
      const rating = ratingFor(this.element, settings);
      if (JSON.stringify(rating) === JSON.stringify(this.result.rating)) return;
      this.#edited = true;
      this.#show({ ...this.result, rating, coaching: coach(this.result.analysis, rating) });
    }
  }

  draw(): void {
    this.hint.draw(this.#outcome, this.#edited);
  }

  focus(): void {
    focus(this.#editor);
  }

  /** Drops the result of a model that is no longer there. */
  reset(): void {
    this.#job = this.#done = this.#outcome = undefined;
  }

  /** Reads the field before it returns, since a host may clear it straight after a submit. */
  async verdicts(): Promise<FieldVerdicts> {
    const field = nameOf(this.element);
    const final = verdictsOf(resultOf(await this.#analyze({ atOnce: true })));
    this.#submitted = true;
    return { field, first: this.#first ?? final, final, dismissed: this.hint.dismissed };
  }

  remove(): void {
    this.reset();
    this.#editor.listeners.abort();
    this.hint.remove();
  }

  #open(surface: Surface): Editor {
    const { input } = surface;
    const listeners = new AbortController();
    const { signal } = listeners;
    const onEdit = (): void => {
      this.#job = undefined;
      this.#edited = true;
    };
    input.addEventListener("focus", () => this.hint.setFocused(true), { signal });
    input.addEventListener("blur", () => this.hint.setFocused(false), { signal });
    this.hint.setFocused(input.matches(":focus"));
    const typing = new Typing(input, signal, onEdit, () => void this.#analyze().catch(this.context.report));
    return { ...surface, listeners, typing, read: reader(input, signal) };
  }

  /** @param atOnce  do not spread the work over several tasks, as the page may be about to unload */
  async #analyze({ atOnce = false } = {}): Promise<Outcome> {
    const { detector } = this.context;
    if (!detector) return undefined;
    const text = this.#editor.read();
    const started = this.#job?.detector === detector && this.#job.text === text;
    if (started && (this.#job === this.#done || !atOnce)) return this.#outcome;

    const job = (this.#job = { text, detector });
    const known = this.#done?.detector === detector ? this.#done.text : "";
    for (const slice of atOnce ? [] : slicesToRead(text, known, detector)) {
      await this.#judge(slice, detector);
      await new Promise((resolve) => setTimeout(resolve));
      if (this.#job !== job) return undefined;
    }
    const outcome = await this.#judge(text, detector);
    if (this.#job === job) {
      this.#done = job;
      this.#show(outcome);
    }
    return outcome;
  }

  async #judge(text: string, detector: Detector): Promise<Outcome> {
    try {
      const rating = ratingFor(this.element, this.context.settings);
      const analysis = await detector.analyze(text);
      return { text, analysis, rating, coaching: coach(analysis, rating) };
    } catch (error) {
      if (error instanceof PeerhintError && error.code === "too-long") return "too-long";
      // A detector that has been replaced rejects what it had in hand, and that is no fault.
      if (detector === this.context.detector) this.context.report(error);
      return undefined;
    }
  }

  #show(outcome: Outcome): void {
    const result = resultOf(outcome);
    const isNews = (shown?: Result): boolean => Boolean(verdictsOf(shown) ?? shown?.coaching.next);
    // A box that was empty and still is has nothing to tell the page.
    const tell = isNews(this.result) || isNews(result);
    const verdicts = verdictsOf(result);
    // A box that is emptied after a submit is about to hold a new comment.
    if (!verdicts && this.#submitted) [this.#first, this.#submitted] = [null, false];
    this.#first ??= verdicts;
    this.#outcome = outcome;
    this.draw();
    this.#edited = false;
    this.onChange();
    if (!result || !tell) return;
    const { analysis, coaching, rating } = result;
    emit(this.hint.element, "peerhint-result", { field: nameOf(this.element), analysis, coaching, rating });
  }
}

function verdictsOf(result: Result | undefined): Verdicts | null {
  if (!result || result.analysis.content === "empty") return null;
  const labels = Object.entries(result.analysis.labels).map(([label, { verdict }]) => [label, verdict] as const);
  return { labels: Object.fromEntries(labels), next: result.coaching.next };
}
