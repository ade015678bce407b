import type { Analysis, Coaching, Rating } from "../lib/types.js";
import type { Context } from "./context.js";
import { type FieldVerdicts } from "./events.js";
import { Hint } from "./hint.js";
export interface Result {
    text: string;
    analysis: Analysis;
    rating: Rating;
    coaching: Coaching;
}
/** Undefined before the first analysis, and after one that failed. */
export type Outcome = Result | "too-long" | undefined;
/** Follows one comment field from keystroke to hint. */
export declare class Field {
    #private;
    readonly element: HTMLElement;
    readonly placed: HTMLElement | undefined;
    private readonly context;
    private readonly onChange;
    readonly hint: Hint;
    /** @param placed  the page's own `<peer-hint>` for this field, if it has one */
    constructor(element: HTMLElement, placed: HTMLElement | undefined, context: Context, onChange: () => void);
    get result(): Result | undefined;
    /** Catches up with what fires no event: an editor that came or went, and a text or score that a script set. */
    check(): void;
    draw(): void;
    focus(): void;
    /** Drops the result of a model that is no longer there. */
    reset(): void;
    /** Reads the field before it returns, since a host may clear it straight after a submit. */
    verdicts(): Promise<FieldVerdicts>;
    remove(): void;
}
