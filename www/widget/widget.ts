import type { Detector } from "../lib/types.js";
import type { Context } from "./context.js";
import { type Lease, lease, sameDetector } from "./detectors.js";
import { emit } from "./events.js";
import { readJson } from "./json.js";
import { translator } from "./messages.js";
import { type Options, settle } from "./options.js";
import { Page } from "./page.js";
import { defineElements } from "./panel.js";
import { reporter } from "./report.js";

export interface Widget {
  /** Changes the given options and keeps the rest. `undefined` restores a default. Throws a TypeError for a bad one. */
  configure(options: Omit<Options, "root">): void;
  /** The detector for the current options. Rejects if it cannot load. Loads it even where there is no field yet. */
  ready(): Promise<Detector>;
  /** Looks at the page now. Without this, a text or score that a script sets is noticed within half a second. */
  refresh(): void;
  /** Takes every hint, listener and timer off the page, and frees the model. */
  detach(): void;
}

/**
 * Puts hints on the comment fields of a page, now and as they appear. Nothing is fetched until there is a field.
 *
 * @throws {TypeError} for an unknown preset or theme, or a selector that does not parse
 */
export function attach(options: Options = {}): Widget {
  return new AttachedWidget(options);
}

class AttachedWidget implements Widget {
  #options: Options;
  readonly #context: Context;
  readonly #page: Page;
  /** The detector for the current options, and the one that gives hints until that is ready. */
  #wanted: Lease | undefined;
  #serving: Lease | undefined;
  /** The latest source asked for, so that each file is read once and a slow one cannot replace its successor. */
  readonly #sources: Pick<Options, "messages" | "norms"> = {};
  #detached = false;

  constructor(options: Options) {
    const settings = settle(options);
    const root = options.root ?? document;
    const report = reporter(root);
    const say = translator({}, report);
    this.#options = options;
    this.#context = { root, report, settings, say, state: "loading", detector: undefined, norms: undefined };
    defineElements();
    this.#page = new Page(this.#context, () => {
      this.#load();
      void this.#read("messages", (messages) => (this.#context.say = translator(messages ?? {}, report)));
      void this.#read("norms", (norms) => (this.#context.norms = norms));
    });
    this.#page.scan();
  }

  configure(changes: Omit<Options, "root">): void {
    const options = { ...this.#options, ...changes };
    const context = this.#context;
    context.settings = settle(options);
    if (context.state === "failed" || !sameDetector(options, this.#options)) {
      if (this.#wanted !== this.#serving) this.#wanted?.release();
      this.#wanted = undefined;
      context.state = "loading";
    }
    this.#options = options;
    this.#checkLabels();
    this.refresh();
    this.#page.redraw();
  }

  ready(): Promise<Detector> {
    return this.#detached ? Promise.reject(new Error("This widget has been detached.")) : this.#load().detector;
  }

  refresh(): void {
    if (this.#detached) return;
    this.#page.scan();
    this.#page.check();
  }

  detach(): void {
    this.#detached = true;
    this.#page.remove();
    for (const held of new Set([this.#wanted, this.#serving])) held?.release();
    this.#wanted = this.#serving = this.#context.detector = undefined;
  }

  #load(): Lease {
    if (this.#wanted) return this.#wanted;
    const context = this.#context;
    const wanted = (this.#wanted = lease(this.#options));
    const serve = (detector?: Detector, error?: unknown): void => {
      if (this.#wanted !== wanted) return;
      this.#serving?.release();
      this.#serving = wanted;
      context.detector = detector;
      context.state = detector ? "ready" : "failed";
      this.#page.redraw();
      this.#checkLabels();
      if (detector) emit(context.root, "peerhint-ready", { detector });
      else context.report(error);
    };
    wanted.detector.then(serve, (error: unknown) => serve(undefined, error));
    return wanted;
  }

  async #read(name: "messages" | "norms", use: (value: object | undefined) => void): Promise<void> {
    const source = this.#options[name];
    if (source === this.#sources[name]) return;
    Object.assign(this.#sources, { [name]: source });
    let value: object | undefined;
    try {
      value = await (source ? readJson(name, source) : undefined);
    } catch (error) {
      this.#context.report(error);
    }
    if (source !== this.#sources[name]) return;
    use(value);
    this.#page.redraw();
  }

  #checkLabels(): void {
    const { detector, settings, state, report } = this.#context;
    const unknown = settings.labels?.find((label) => !detector?.labels.includes(label));
    if (!detector || state !== "ready" || unknown === undefined) return;
    report(`The model has no label "${unknown}". Choose from: ${detector.labels.join(", ")}.`);
  }
}
