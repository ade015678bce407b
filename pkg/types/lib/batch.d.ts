import type { Analysis } from "./types.js";
/** The amount of work in a comment, in characters. */
export declare function sizeOf(text: string): number;
/** Comments being analysed a slice at a time, so that each engine can take slices of the size that suits it. */
export declare class Batch {
    #private;
    readonly size: number;
    constructor(texts: readonly string[]);
    /** The size of the comments that have no result yet. */
    get remaining(): number;
    /** The next comments: at least one, and no more once they reach `size`. */
    peek(size: number): string[];
    /** Analyses the next slice. If `analyze` fails, the slice is still to do. */
    advance(size: number, analyze: (texts: string[]) => Analysis[] | Promise<Analysis[]>): Promise<void>;
    /** Calls `step` until every comment has a result. */
    finish(step: () => Promise<void>): Promise<Analysis[]>;
}
