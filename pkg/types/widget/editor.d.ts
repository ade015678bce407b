export interface Surface {
    /** The element that takes the keystrokes. */
    input: HTMLElement;
    /** The editor's outermost element on the page. */
    frame: HTMLElement;
}
export declare function isEditable(field: HTMLElement): boolean;
/** Rich editors are found by their markup, not their API, which may load later or be bundled out of reach. */
export declare function surfaceOf(field: HTMLElement): Surface;
/** Gives an input's prose, and works it out again only after a change. */
export declare function reader(input: HTMLElement, signal: AbortSignal): () => string;
export declare function focus({ input, frame }: Surface): void;
