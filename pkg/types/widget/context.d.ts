import type { Detector } from "../lib/types.js";
import type { Say } from "./messages.js";
import type { Settings } from "./options.js";
import type { Report } from "./report.js";
/** What a widget shares with its fields and reviews. Only the widget writes to it. */
export interface Context {
    readonly root: Document | ShadowRoot | HTMLElement;
    readonly report: Report;
    settings: Settings;
    say: Say;
    state: "loading" | "ready" | "failed";
    detector: Detector | undefined;
    norms: object | undefined;
}
/** Whether anything at all is drawn. */
export declare function isShown({ settings, state }: Context): boolean;
