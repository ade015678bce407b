import { type Context } from "./context.js";
import type { Field } from "./field.js";
/** The fields of one form: their summary, and the event that gives their verdicts when they are handed in. */
export declare class Review {
    #private;
    private readonly scope;
    private readonly context;
    fields: Field[];
    /** Set when the summary no longer matches the fields. */
    stale: boolean;
    constructor(scope: ParentNode, context: Context);
    /** Finds the page's own `<peer-summary>`, or makes one. A lone comment has its hint, and needs no summary. */
    place(): void;
    check(): void;
    remove(): void;
}
