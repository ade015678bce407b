// Shared by the tests of rubric models and of the rubric page.
import { createHash } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after } from "node:test";
import { parse } from "csv-parse/sync";
import { csv, peerhint } from "./report-support.mjs";
import { root } from "./support/index.mjs";

const FILE = path.join(root, "examples/rubric/reports.csv");
export const REPORTS = parse(readFileSync(FILE), { columns: true });

const folder = mkdtempSync(path.join(tmpdir(), "peerhint-rubric-"));
after(() => rmSync(folder, { recursive: true }));

function written(name, rows) {
  writeFileSync(path.join(folder, name), csv(rows));
  return path.join(folder, name);
}

/** A GloVe file with an arbitrary vector for each word of the reports. The fixture encoders know too few words. */
export function wordVectors() {
  const words = new Set(REPORTS.flatMap(({ text }) => text.toLowerCase().match(/[a-z]+/g)));
  const vector = (word) => Array.from(createHash("md5").update(word).digest(), (byte) => byte / 128 - 1);
  const file = path.join(folder, "vectors.txt");
  writeFileSync(file, Array.from(words, (word) => `${word} ${vector(word).join(" ")}\n`).join(""));
  return file;
}

/** Trains on the example reports, or on `rows`. Gives the paths of the model and of its exported copy. */
export function train(name, options, { rows, exporting = [] } = {}) {
  const [unexported, model] = [`${name}-private.phm`, `${name}.phm`].map((file) => path.join(folder, file));
  peerhint("rubric", "train", "--quiet", rows ? written(`${name}.csv`, rows) : FILE, ...options, "-o", unexported);
  peerhint("rubric", "export", "--quiet", unexported, ...exporting, "-o", model);
  return { unexported, model };
}

/** The command's rows for these texts. */
export function scoreNatively(model, texts) {
  const file = written("drafts.csv", [["text"], ...texts.map((text) => [text])]);
  return parse(peerhint("rubric", "score", "--quiet", file, "--model", model), { columns: true });
}
