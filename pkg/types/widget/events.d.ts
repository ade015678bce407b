import type { Analysis, Coaching, Detector, Rating, Verdict } from "../lib/types.js";
/** A new result for one field. It holds offsets into the comment, but none of its text. */
export interface ResultDetail {
    /** The field's name, or failing that its id. */
    field: string;
    analysis: Analysis;
    coaching: Coaching;
    rating: Rating;
}
export interface Verdicts {
    labels: Record<string, Verdict>;
    next: Coaching["next"];
}
export interface FieldVerdicts {
    field: string;
    /** At the first pause after something was written. Null if nothing was, or if the model had not loaded. */
    first: Verdicts | null;
    /** For the text that was submitted. Null if it is empty or could not be analysed. */
    final: Verdicts | null;
    dismissed: boolean;
}
export interface SubmitDetail {
    silent: boolean;
    fields: FieldVerdicts[];
}
interface Details {
    "peerhint-result": ResultDetail;
    "peerhint-submit": SubmitDetail;
    "peerhint-ready": {
        detector: Detector;
    };
    "peerhint-error": {
        error: unknown;
    };
}
type Events = {
    [Name in keyof Details]: CustomEvent<Details[Name]>;
};
declare global {
    interface GlobalEventHandlersEventMap extends Events {
    }
}
export declare function emit<Name extends keyof Details>(target: EventTarget, name: Name, detail: Details[Name]): void;
export {};
