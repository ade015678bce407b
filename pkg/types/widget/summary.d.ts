import type { Context } from "./context.js";
import type { Field } from "./field.js";
import type { SummaryContent } from "./summary-view.js";
/** What the summary says about a review's fields, or nothing while there is nothing to say. */
export declare function summaryOf(fields: readonly Field[], context: Context): SummaryContent | undefined;
