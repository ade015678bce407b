import type { Assessment, Criterion } from "../lib/types.js";
import type { Reply, Request } from "./protocol.js";

/** How long the typing must pause before the draft is scored. */
const PAUSE_MS = 400;

export interface Listener {
  opened(criteria: readonly Criterion[]): void;
  /** The model is of no use. */
  failed(message: string): void;
  /** The latest draft's result, or why it was refused. An earlier draft's is never passed on. */
  scored(outcome: Assessment | string): void;
}

/** One model in a worker, which gets one draft at a time, so that no queue of old drafts can build up. */
export class Scorer {
  readonly #worker = new Worker("rubric-worker.js", { type: "module" });
  readonly #listener: Listener;
  /** The request that has had no reply yet. */
  #asked: Request | undefined;
  #draft = "";
  /** Set while the typing has not paused. */
  #timer: number | undefined;

  constructor(model: File, listener: Listener) {
    this.#listener = listener;
    this.#worker.onmessage = ({ data }: MessageEvent<Reply>) => this.#receive(data);
    this.#worker.onerror = () =>
      listener.failed("The page's worker failed. Check that rubric-worker.js is beside this page, and reload.");
    this.#ask({ kind: "open", model });
  }

  score(draft: string): void {
    this.#draft = draft;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      this.#askForLatest();
    }, PAUSE_MS);
  }

  close(): void {
    clearTimeout(this.#timer);
    this.#worker.terminate();
  }

  #ask(request: Request): void {
    this.#asked = request;
    this.#worker.postMessage(request);
  }

  #askForLatest(): void {
    if (!this.#asked && this.#timer === undefined) this.#ask({ kind: "score", text: this.#draft });
  }

  #receive(reply: Reply): void {
    const asked = this.#asked;
    this.#asked = undefined;
    if (reply.kind === "opened") this.#listener.opened(reply.criteria);
    else if (asked?.kind === "score" && asked.text !== this.#draft) this.#askForLatest();
    else if (reply.kind === "scored") this.#listener.scored(reply.assessment);
    else if (asked?.kind === "open") this.#listener.failed(reply.message);
    else this.#listener.scored(reply.message);
  }
}
