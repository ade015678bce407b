// What the page and its worker say to each other. Most of it mirrors src/bindings/report.rs.
import type { Engine } from "../lib/types.js";

/** What the instructor has set, by the name of the command's flag. */
export type Flags = Partial<Record<string, string>>;

export interface Job {
  file: File;
  /** A course's own model, in place of the default. */
  model: File | undefined;
  flags: Flags;
  /** Decides the sample to tag. */
  seed: number;
}

/** The export as the reader understood it. */
export interface Layout {
  columns: string[];
  /** The position of each recognised column, by flag. */
  found: Partial<Record<string, number>>;
  /** Whether section rows give the rounds. */
  sections: boolean;
  /** Such as "read 8 rows, skipped 1 (1 empty)". */
  counts: string;
}

/** An ambiguous file, and the values of the flag that would settle it. */
export interface Choice {
  flag: string;
  candidates: string[];
}

export interface Sampled {
  text: string;
  question: string | null;
}

export interface Tagged {
  text: string;
  tags: Record<string, boolean>;
}

export interface Agreement {
  label: string;
  tagged: number;
  unsure: number;
  agreed: number;
  missed: number;
  extra: number;
  share: { value: number; low: number; high: number } | null;
}

export interface Built {
  html: Blob;
  /** These two need a reviewer column. */
  reviewers: Blob | undefined;
  norms: Blob | undefined;
  labels: readonly string[];
  sample: Sampled[];
}

export type Request = { kind: "build"; job: Job } | { kind: "agreement" | "tags"; tagged: Tagged[] };

export type Reply =
  | { kind: "read"; layout: Layout }
  | { kind: "progress"; done: number; total: number; engine: Engine }
  | ({ kind: "built" } & Built)
  | { kind: "problem"; message: string; choice?: Choice | undefined }
  | { kind: "agreement"; labels: Agreement[] }
  | { kind: "tags"; csv: Blob };
