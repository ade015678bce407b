/** What went wrong, for code to act on. docs/api.md explains each one. */
export type ErrorCode = "bad-input" | "bad-model" | "bad-option" | "bad-wasm" | "cors" | "crashed" | "disposed" | "download" | "html-page" | "no-simd" | "no-webgpu" | "not-loaded" | "too-long" | "version-mismatch" | "wasm-blocked" | "webgpu-lost" | "wrong-model";
/** Every failure of the API. The message names the cause and the cure, and never quotes a comment. */
export declare class PeerhintError extends Error {
    readonly name = "PeerhintError";
    readonly code: ErrorCode;
    constructor(code: ErrorCode, message: string, options?: {
        cause: unknown;
    });
}
/** Gives a foreign error a code and a message of ours, which can quote it. Our own errors pass unchanged. */
export declare function explain(cause: unknown, code: ErrorCode, message: (detail: string) => string): PeerhintError;
export declare function disposedError(): PeerhintError;
/** Names a value's type for a message, without showing the value. */
export declare function typeName(value: unknown): string;
