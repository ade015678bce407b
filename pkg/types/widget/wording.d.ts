import type { Analysis, Coaching, NextStep } from "../lib/types.js";
import type { Context } from "./context.js";
/** The labels that the coach knows. A course model may lack some, and have others. */
export declare const KNOWN_LABELS: readonly ["problem", "suggestion", "praise", "harsh"];
export declare const NEXT_STEPS: NextStep[];
export declare function labelText({ say }: Context, label: string): string;
/** The labels that can appear as something a comment does. Until the model has loaded, the default model's are assumed. */
export declare function shownLabels(context: Context): string[];
/** What the comment does: the coach's choice, then a course model's own labels, which an insult does not earn either. */
export declare function earnedLabels(context: Context, analysis: Analysis, coaching: Coaching): string[];
/** The wording of a next step, or "" where it is switched off. */
export declare function stepText(context: Context, step: NextStep): string;
