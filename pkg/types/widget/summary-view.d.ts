import { Panel } from "./panel.js";
export interface SummaryContent {
    lang: string;
    title: string;
    written: string;
    counts: {
        label: string;
        text: string;
        comparison: string;
        none: boolean;
    }[];
    copies: string[];
    revisitTitle: string;
    revisit: {
        index: number;
        title: string;
        reason: string;
    }[];
    footer: string;
}
/** Draws a `<peer-summary>`. It is not a live region: each change in it has just been announced by a hint. */
export declare class SummaryView {
    #private;
    private readonly goTo;
    readonly panel: Panel;
    constructor(element: HTMLElement, goTo: (index: number) => void);
    readonly show: (value: SummaryContent) => void;
}
