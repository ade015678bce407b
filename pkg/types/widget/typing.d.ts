/** Waits for the moments at which a comment can be judged: a pause in typing, or leaving the field. */
export declare class Typing {
    #private;
    constructor(input: HTMLElement, signal: AbortSignal, onEdit: () => void, onPause: () => void);
    get busy(): boolean;
    /** Even with no delay the pause is a task of its own, so forty drafts never add up to one long task. */
    wait(delay: number): void;
}
