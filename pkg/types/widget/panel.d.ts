import type { Options } from "./options.js";
/** Registers `<peer-hint>` and `<peer-summary>`. They are only places to draw in: a widget fills them. */
export declare function defineElements(): void;
/** The shadow tree of a hint or a summary, which the page's styles do not reach and whose styles do not leave. */
export declare class Panel {
    #private;
    readonly box: HTMLDivElement;
    constructor(element: HTMLElement);
    /** Follows the page, not the system: most platforms stay white when the system goes dark. Light text means a dark page. */
    setTheme(theme?: Options["theme"]): void;
    /** Matches a width in pixels. Zero is unknown. */
    fit(width: number): void;
    clear(): void;
}
