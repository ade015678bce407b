// The user's comments, or the corpus's, as files of any size.
import { appendFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { parse } from "csv-parse/sync";
import { root } from "../../scripts/lib/project.mjs";

const CORPUS = path.join(root, "corpus/train");

/** @returns {{ text: string, problem?: string }[]} the distinct comments that have words */
export function comments(bench) {
  return bench.once("comments", () => {
    const files = bench.file ? [bench.file] : readdirSync(CORPUS).map((name) => path.join(CORPUS, name));
    const rows = files.flatMap((file) => parse(readFileSync(file), { columns: true, bom: true }));
    if (rows[0]?.text === undefined) throw new Error(`${files[0]} needs rows, and a column named "text".`);
    const isNew = novelty();
    return rows.filter(({ text }) => isNew(text));
  });
}

export function tagged(bench) {
  const rows = comments(bench).filter(({ problem }) => problem === "0" || problem === "1");
  if (rows.length === 0) throw new Error(`${bench.file} needs a column named "problem", of 0 and 1, to train on.`);
  return rows;
}

/**
 * Returns a test that passes each text once, and never one without letters. Case, accents, digits and punctuation make
 * no difference, since a model may ignore any of them.
 */
export function novelty() {
  const seen = new Set([""]);
  return (text) => {
    const letters = text.normalize("NFKD").toLowerCase().replace(/\P{L}/gu, "");
    return !seen.has(letters) && Boolean(seen.add(letters));
  };
}

export const wordCount = (text) => text.match(/\S+/g)?.length ?? 0;

/** At most `size` items, from all over the list. */
export function spread(items, size) {
  const length = Math.min(size, items.length);
  return Array.from({ length }, (_, at) => items[Math.floor((at * items.length) / length)]);
}

/** Exactly `size` rows. On each repeat another word opens every sentence, so that no cache can serve them. */
export function resize(rows, size) {
  if (size <= rows.length) return spread(rows, size);
  const words = [...new Set(rows.flatMap(({ text }) => text.toLowerCase().match(/\b[a-z]{3,}\b/g) ?? []))];
  if (words.length < 2) throw new Error("The comments have too few English words to vary.");
  // The number, with words for digits.
  const spell = (n) => (n < words.length ? "" : `${spell(Math.floor(n / words.length))} `) + words[n % words.length];
  return Array.from({ length: size }, (_, at) => {
    const [row, lap] = [rows[at % rows.length], Math.floor(at / rows.length)];
    if (lap === 0) return row;
    const opening = spell(lap).replace(/./, (letter) => letter.toUpperCase());
    return { ...row, text: row.text.replace(/(^|[.!?]\s+(?=\p{L})|\n(?=\p{L}))/gu, `$1${opening} `) };
  });
}

/** Writes those columns of the rows to the scratch folder. @returns {string} the file */
export function writeCsv(bench, name, columns, rows) {
  const file = bench.scratch(name);
  const line = (cells) => `${cells.map((cell) => `"${String(cell).replaceAll('"', '""')}"`).join(",")}\n`;
  writeFileSync(file, line(columns));
  // In parts, because a million long comments would not fit in one string.
  for (let at = 0; at < rows.length; at += 10_000) {
    const lines = rows.slice(at, at + 10_000).map((row) => line(columns.map((column) => row[column])));
    appendFileSync(file, lines.join(""));
  }
  return file;
}
