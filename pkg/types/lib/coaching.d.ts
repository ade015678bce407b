import type { Compiled } from "./compile.js";
import type { Analysis, Coaching, Rating, ReviewComment, Summary } from "./types.js";
export declare function prepareCoaching(core: Compiled): Promise<void>;
/** What a comment does and its one next step, as message keys. Needs an earlier `load`. */
export declare function coach(analysis: Analysis, rating?: Rating): Coaching;
/** Sums up a review, and compares it with the class when given a parsed norms file. Needs an earlier `load`. */
export declare function summarize(comments: readonly ReviewComment[], norms?: unknown): Summary;
