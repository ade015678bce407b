/** The public types of the JavaScript API. Results mirror `src/analysis`, `src/coaching` and `src/rubric`. */
export type Verdict = "yes" | "no" | "unsure";
export interface LabelResult {
    probability: number;
    verdict: Verdict;
}
/** A stretch of the text in UTF-16 units: `text.slice(start, end)`. */
export interface Span {
    start: number;
    end: number;
}
export interface Sentence extends Span {
    labels: Record<string, LabelResult>;
    /** For each label that is "yes" in this sentence, the words that drove it. */
    evidence: Record<string, Span[]>;
}
/** Why a text could not be judged. */
export type Reason = "not-english" | "gibberish";
export interface Analysis {
    /** One result for each of the model's labels. The default model has problem, suggestion, praise and harsh. */
    labels: Record<string, LabelResult>;
    sentences: Sentence[];
    /** For each label that is "yes" for the comment, the index of the sentence that earned it. */
    marked: Record<string, number>;
    /** "bare" is just yes, no, N/A or ok. "generic" has only stock words, such as "Great job, well done". */
    content: "empty" | "bare" | "generic" | "specific";
    words: number;
    /** When set, every verdict is "unsure". */
    reason?: Reason;
}
/** The score beside a comment, on its question's own scale. `min` defaults to 0. */
export interface Rating {
    score?: number | null;
    max?: number | null;
    min?: number | null;
}
export type NextStep = "add-fix" | "name-problem" | "be-specific" | "rephrase";
/** Message keys for one comment. */
export interface Coaching {
    /** What the comment does. Empty when it is harsh: an insult earns no approval. */
    does: ("problem" | "suggestion" | "praise")[];
    next: NextStep | null;
    note: Reason | null;
}
export interface ReviewComment extends Rating {
    text: string;
    analysis: Analysis;
}
/** A review as a whole. Indexes refer to the comments that were summarised. */
export interface Summary {
    /** Comments that are not empty. */
    written: number;
    problems: number;
    suggestions: number;
    /** Boxes worth another look. */
    revisit: {
        index: number;
        next: Coaching["next"] | "copied";
    }[];
    /** Groups of boxes that hold one pasted text. */
    copies: number[][];
    /** With norms: the class's median shares of comments in a review. */
    class?: {
        reviews: number;
        problemShare: number;
        suggestionShare: number;
    };
}
/** A point on a rubric's scale: a number, or a named level's name. */
export type Level = number | string;
export interface Criterion {
    readonly name: string;
    /** Lowest first. */
    readonly levels: readonly Level[];
}
export interface CriterionScore {
    score: Level;
    /** The score before it was cut into a level. */
    estimate: number;
}
/** What a rubric model makes of a text. */
export interface Assessment {
    /** One for each criterion, by name, or none if there is a `reason`. */
    scores: Record<string, CriterionScore>;
    reason?: "empty" | "no-known-words";
}
export type Engine = "cpu" | "webgpu";
export interface LoadOptions {
    /** "han" (the default), "svm", or the URL or bytes of a `.phm` file. In Node, a path works too. */
    model?: string | URL | Uint8Array | ArrayBuffer | undefined;
    /** "auto" (the default) starts on the CPU, and moves slow work to WebGPU if that measures faster. */
    engine?: Engine | "auto" | undefined;
    /** URL of the folder that holds the package's files. By default it is found from the module's own URL. */
    base?: string | URL | undefined;
}
export interface Detector {
    /** The engine in use: under "auto", the one that ran the latest call. */
    readonly engine: Engine;
    /** The kind of model, such as "han", "svm" or "encoder". */
    readonly method: string;
    /** Empty for a rubric model. */
    readonly labels: readonly string[];
    /** Empty for a hint model. */
    readonly criteria: readonly Criterion[];
    /** The longest text that is accepted, in characters. */
    readonly maxLength: number;
    /** Analyses one comment, given as plain text. */
    analyze(text: string): Promise<Analysis>;
    /** Analyses many comments, in order. Large batches leave the event loop free between slices. */
    analyzeAll(texts: readonly string[]): Promise<Analysis[]>;
    /** Scores one text with a rubric model. It holds the thread meanwhile, so a page should call it in a worker. */
    score(text: string): Promise<Assessment>;
    /** Releases the model. Calls that are pending, and later ones, reject. */
    dispose(): void;
}
