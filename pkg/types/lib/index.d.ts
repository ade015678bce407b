export { coach, summarize } from "./coaching.js";
export { type ErrorCode, PeerhintError } from "./errors.js";
export { load } from "./load.js";
export type * from "./types.js";
