import type { Excerpt } from "./excerpt.js";
import type { Say } from "./messages.js";
import { Panel } from "./panel.js";
interface Chip {
    label: string;
    text: string;
}
export interface HintContent {
    /** What the comment does. */
    chips: Chip[];
    /** The sentence that earned each verdict. The first is always in view. */
    reasons: (Chip & {
        brief: Excerpt;
        full: Excerpt;
    })[];
    step?: string;
    note: string;
    /** Shown while the field has focus and there is nothing else to say. */
    idle: string;
}
/** All that a hint could ever have to show. */
interface Extent {
    chips: Chip[];
    lines: string[];
}
/** Draws a hint. Its buttons are made once, so focus survives every change of verdict. */
export declare class HintView {
    #private;
    readonly panel: Panel;
    dismissed: boolean;
    constructor(element: HTMLElement, onDismiss: () => void);
    /** The hint as a screen reader should hear it. The quotation is left out: it changes with every edit. */
    get spoken(): string;
    setFocused(focused: boolean): void;
    setWording(say: Say, extent: Extent): void;
    show(content: HintContent, aloud: boolean): void;
}
export {};
