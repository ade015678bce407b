import type { Analysis } from "./types.js";

/** What a comment costs besides its text, in characters, so that a million empty ones are sliced too. */
const OVERHEAD = 20;

/** How long a batch may hold the thread before it lets the page draw and handle input. */
const TURN_MS = 15;

/** The amount of work in a comment, in characters. */
export function sizeOf(text: string): number {
  return text.length + OVERHEAD;
}

/** Comments being analysed a slice at a time, so that each engine can take slices of the size that suits it. */
export class Batch {
  readonly size: number;
  readonly #texts: readonly string[];
  readonly #results: Analysis[] = [];
  #remaining: number;

  constructor(texts: readonly string[]) {
    this.#texts = texts;
    this.size = texts.reduce((size, text) => size + sizeOf(text), 0);
    this.#remaining = this.size;
  }

  /** The size of the comments that have no result yet. */
  get remaining(): number {
    return this.#remaining;
  }

  /** The next comments: at least one, and no more once they reach `size`. */
  peek(size: number): string[] {
    const slice: string[] = [];
    for (let index = this.#results.length, taken = 0; taken < size; index++) {
      const text = this.#texts[index];
      if (text === undefined) break;
      slice.push(text);
      taken += sizeOf(text);
    }
    return slice;
  }

  /** Analyses the next slice. If `analyze` fails, the slice is still to do. */
  async advance(size: number, analyze: (texts: string[]) => Analysis[] | Promise<Analysis[]>): Promise<void> {
    const slice = this.peek(size);
    this.#results.push(...(await analyze(slice)));
    for (const text of slice) this.#remaining -= sizeOf(text);
  }

  /** Calls `step` until every comment has a result. */
  async finish(step: () => Promise<void>): Promise<Analysis[]> {
    let turnStart = performance.now();
    while (this.#remaining > 0) {
      if (performance.now() - turnStart > TURN_MS) {
        await nextTask();
        turnStart = performance.now();
      }
      await step();
    }
    return this.#results;
  }
}

/** A message, because a timer waits 4 ms when nested and a second or more in a background tab. */
function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(undefined);
  });
}
