/** Milliseconds of quiet after a finished word, a paste or a composition. */
const PAUSE = 400;
/** Milliseconds of quiet after which a word with no space or full stop behind it is taken to be whole. */
const PAUSE_IN_WORD = 1600;

/** Waits for the moments at which a comment can be judged: a pause in typing, or leaving the field. */
export class Typing {
  #timer: number | undefined;
  #composing = false;
  readonly #onPause: () => void;

  constructor(input: HTMLElement, signal: AbortSignal, onEdit: () => void, onPause: () => void) {
    this.#onPause = onPause;
    const options = { signal };
    const edited = (delay: number): void => {
      onEdit();
      this.wait(delay);
    };
    const composing = (state: boolean) => (): void => {
      this.#composing = state;
      edited(PAUSE);
    };

    input.addEventListener("input", (event) => edited(isInWord(event) ? PAUSE_IN_WORD : PAUSE), options);
    input.addEventListener("compositionstart", composing(true), options);
    input.addEventListener("compositionend", composing(false), options);
    input.addEventListener(
      "blur",
      () => {
        this.#composing = false;
        this.wait(0);
      },
      options,
    );
    signal.addEventListener("abort", () => clearTimeout(this.#timer));
  }

  get busy(): boolean {
    return this.#composing || this.#timer !== undefined;
  }

  /** Even with no delay the pause is a task of its own, so forty drafts never add up to one long task. */
  wait(delay: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      if (!this.#composing) this.#onPause();
    }, delay);
  }
}

/** A script's `input` event is a plain Event, with no type of input. */
function isInWord({ inputType, data }: Partial<InputEvent>): boolean {
  if (inputType === "insertText") return /^[\p{L}\p{M}\p{N}'’-]$/u.test(data ?? "");
  return inputType === "deleteContentBackward" || inputType === "deleteContentForward";
}
