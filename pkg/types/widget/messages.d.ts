import type { Report } from "./report.js";
/** A text, or one for each plural form of the language. `{name}` stands for a value. An empty text says nothing. */
export type Message = string | (Partial<Record<Intl.LDMLPluralRule, string>> & {
    other: string;
});
export declare const defaultMessages: {
    lang: string;
    problem: string;
    suggestion: string;
    praise: string;
    harsh: string;
    "add-fix": string;
    "name-problem": string;
    "be-specific": string;
    rephrase: string;
    idle: string;
    quiet: string;
    "not-english": string;
    gibberish: string;
    "too-long": string;
    why: string;
    about: string;
    dismiss: string;
    restore: string;
    summary: string;
    written: {
        one: string;
        other: string;
    };
    problems: {
        one: string;
        other: string;
    };
    suggestions: {
        one: string;
        other: string;
    };
    class: string;
    copies: string;
    revisit: string;
    "revisit-add-fix": string;
    "revisit-name-problem": string;
    "revisit-be-specific": string;
    "revisit-rephrase": string;
    "revisit-copied": string;
    untitled: string;
    optional: string;
};
/** A course model's own label `x` is worded by the key `label-x`. */
export type MessageKey = keyof typeof defaultMessages | `label-${string}`;
export type Messages = Partial<Record<MessageKey, Message>>;
export type Say = (key: MessageKey, values?: {
    count?: number;
} & Record<string, string | number>) => string;
/** Lays an instructor's wording over the defaults. What cannot be used is reported and left out. */
export declare function translator(custom: object, report: Report): Say;
