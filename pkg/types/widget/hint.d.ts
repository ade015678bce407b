import { type Context } from "./context.js";
import type { Outcome } from "./field.js";
/** A `<peer-hint>` element: its place on the page, its attributes, and what it says. */
export declare class Hint {
    #private;
    private readonly field;
    private readonly placed;
    private readonly context;
    readonly element: HTMLElement;
    /** The editor's width in pixels when it was last in view. Zero for a hint that the page placed. */
    width: number;
    constructor(field: HTMLElement, placed: HTMLElement | undefined, context: Context, onDismiss: () => void);
    get dismissed(): boolean;
    /** Keeps the hint under its editor, as wide as it, and in the page's colours. */
    follow(frame: HTMLElement): void;
    setFocused(focused: boolean): void;
    draw(outcome: Outcome, aloud: boolean): void;
    remove(): void;
}
