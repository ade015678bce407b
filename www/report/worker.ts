// Builds one report off the page's thread. The reader and the report are Rust, in the `full` module. The analyses come
// from the ordinary detector, which moves to WebGPU where that is faster.
import type { Bindings } from "../lib/bindings.js";
import { compile } from "../lib/compile.js";
import { Instance } from "../lib/instance.js";
import type { Detector } from "../lib/types.js";
import { loadHintModel } from "../site/models.js";
import type { Agreement, Choice, Flags, Job, Layout, Reply, Request, Sampled } from "./protocol.js";

interface ReportBindings extends Bindings {
  report(request: string, file: Uint8Array): string;
}

/** What Rust answers to each request. */
interface Answers {
  read: { layout: Layout | null } & ({ total: number } | { problem: string; choice?: Choice });
  pending: string[];
  add: number;
  finish: { html: string; reviewers: string | null; norms: string | null; sample: Sampled[] };
  agreement: Agreement[];
  tagsCsv: string;
}

const ROLES = ["reviewer", "reviewee", "question", "round", "score", "max-score"];
const DELIMITERS: Flags = { tab: "\t", space: " " };
/** More than anyone tags at a sitting. */
const SAMPLE = 2000;
const FIRST_CHUNK = 32;
/** The detector tries WebGPU only for a call that would take the CPU over a second, so chunks grow to this length. */
const CHUNK_MS = 1500;

let instance: Instance<ReportBindings> | undefined;

function ask<Name extends keyof Answers>(name: Name, body: unknown, file = new Uint8Array()): Answers[Name] {
  if (!instance) throw new Error("The report's module has not started.");
  return JSON.parse(instance.call((rust) => rust.report(JSON.stringify({ [name]: body }), file))) as Answers[Name];
}

function send(reply: Reply): void {
  postMessage(reply);
}

function blob(text: string, type: string): Blob {
  return new Blob([text], { type: `${type};charset=utf-8` });
}

async function build({ file, model, flags, seed }: Job): Promise<void> {
  const [module, detector, bytes] = await Promise.all([
    compile("full", undefined),
    loadHintModel(model),
    file.arrayBuffer(),
  ]);
  instance = await Instance.create<ReportBindings>(module);

  const { text, sheet, encoding, delimiter, title, compare } = flags;
  const roles = Object.fromEntries(ROLES.map((role) => [role, flags[role]]));
  const minScore = flags["min-score"] && Number(flags["min-score"]);
  const request = {
    options: { text, sheet, encoding, delimiter: delimiter && (DELIMITERS[delimiter] ?? delimiter), roles },
    settings: { source: file.name, title, compare, minScore },
    model: { name: model?.name, labels: detector.labels },
  };
  const read = ask("read", request, new Uint8Array(bytes));
  if (read.layout) send({ kind: "read", layout: read.layout });
  if ("problem" in read) {
    send({ kind: "problem", message: `${file.name}: ${read.problem}.`, choice: read.choice });
    return;
  }

  await analyse(detector, read.total);
  detector.dispose();
  const { html, reviewers, norms, sample } = ask("finish", { seed, sample: SAMPLE });
  send({
    kind: "built",
    html: blob(html, "text/html"),
    reviewers: reviewers === null ? undefined : blob(reviewers, "text/csv"),
    norms: norms === null ? undefined : blob(norms, "application/json"),
    labels: detector.labels,
    sample,
  });
}

async function analyse(detector: Detector, total: number): Promise<void> {
  for (let remaining = total, chunk = FIRST_CHUNK; ;) {
    send({ kind: "progress", done: total - remaining, total, engine: detector.engine });
    if (remaining === 0) return;
    const texts = ask("pending", chunk);
    const start = performance.now();
    const analyses = await detector.analyzeAll(texts);
    if (performance.now() - start < CHUNK_MS) chunk = 2 * texts.length;
    remaining = ask("add", analyses);
  }
}

async function handle(request: Request): Promise<void> {
  if (request.kind === "build") await build(request.job);
  else if (request.kind === "agreement") send({ kind: "agreement", labels: ask("agreement", request.tagged) });
  else send({ kind: "tags", csv: blob(ask("tagsCsv", request.tagged), "text/csv") });
}

addEventListener("message", ({ data }: MessageEvent<Request>) => {
  handle(data).catch((error: unknown) => {
    send({ kind: "problem", message: error instanceof Error ? error.message : String(error) });
  });
});
