export type Report = (error: unknown) => void;
/** Tells the instructor or developer what went wrong, once for each cause: forty fields must not mean forty messages. */
export declare function reporter(target: EventTarget): Report;
export declare function reasonOf(error: unknown): string;
