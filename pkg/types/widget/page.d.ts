import type { Context } from "./context.js";
/** Keeps a hint on each field, and a summary on each form, as the page changes. */
export declare class Page {
    #private;
    private readonly context;
    private readonly onFields;
    /** @param onFields  called whenever the page is found to have fields */
    constructor(context: Context, onFields: () => void);
    get hasFields(): boolean;
    scan(): void;
    /** After a change of settings or model. */
    redraw(): void;
    check(): void;
    remove(): void;
}
