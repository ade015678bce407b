// What the page and its worker say to each other. Each request gets one reply.
import type { Assessment, Criterion } from "../lib/types.js";

export type Request = { kind: "open"; model: File } | { kind: "score"; text: string };

export type Reply =
  | { kind: "opened"; criteria: readonly Criterion[] }
  | { kind: "scored"; assessment: Assessment }
  | { kind: "problem"; message: string };
