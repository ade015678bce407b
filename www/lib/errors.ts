/** What went wrong, for code to act on. docs/api.md explains each one. */
export type ErrorCode =
  | "bad-input"
  | "bad-model"
  | "bad-option"
  | "bad-wasm"
  | "cors"
  | "crashed"
  | "disposed"
  | "download"
  | "html-page"
  | "no-simd"
  | "no-webgpu"
  | "not-loaded"
  | "too-long"
  | "version-mismatch"
  | "wasm-blocked"
  | "webgpu-lost"
  | "wrong-model";

/** Every failure of the API. The message names the cause and the cure, and never quotes a comment. */
export class PeerhintError extends Error {
  override readonly name = "PeerhintError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: { cause: unknown }) {
    super(message, options);
    this.code = code;
  }
}

/** Gives a foreign error a code and a message of ours, which can quote it. Our own errors pass unchanged. */
export function explain(cause: unknown, code: ErrorCode, message: (detail: string) => string): PeerhintError {
  if (cause instanceof PeerhintError) return cause;
  const detail = cause instanceof Error ? cause.message : String(cause);
  return new PeerhintError(code, message(detail.replace(/\.?\s*$/, "")), { cause });
}

export function disposedError(): PeerhintError {
  return new PeerhintError("disposed", "This detector has been disposed of. Call load() for a new one.");
}

/** Names a value's type for a message, without showing the value. */
export function typeName(value: unknown): string {
  if (value === null || value === undefined) return String(value);
  if (Array.isArray(value)) return "an array";
  return typeof value === "object" ? "an object" : `a ${typeof value}`;
}
