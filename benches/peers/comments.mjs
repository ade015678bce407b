import { readFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { parse } from "csv-parse/sync";

const WARM_UP = 20;

/**
 * Picks comments from all over a CSV file's `text` column. peerhint caches sentences, so a comment is left out if any
 * of its sentences, as peerhint splits them, has come before.
 *
 * @returns {Promise<{ warmUp: string[], timed: string[], meanWords: number }>}
 */
export async function pickComments(file, count, pkg) {
  const rows = parse(readFileSync(file), { columns: true, bom: true });
  if (rows[0]?.text === undefined) throw new Error(`${file} needs a column named "text".`);
  const { load } = await import(pathToFileURL(path.join(pkg, "index.js")));
  const analyses = await (await load({ engine: "cpu" })).analyzeAll(rows.map(({ text }) => text));

  const seen = new Set();
  const isNew = (sentence) => !seen.has(sentence) && seen.add(sentence);
  const fresh = analyses
    .map(({ sentences, words }, index) => ({ sentences, words, text: rows[index].text }))
    .filter(
      ({ sentences, words, text }) =>
        words > 0 && sentences.every(({ start, end }) => isNew(letters(text.slice(start, end)))),
    );
  if (fresh.length <= WARM_UP) throw new Error(`${file} needs more than ${WARM_UP} distinct comments.`);

  const rest = fresh.slice(WARM_UP);
  const size = Math.min(count, rest.length);
  const timed = Array.from({ length: size }, (_, index) => rest[Math.floor((index * rest.length) / size)]);
  return {
    warmUp: fresh.slice(0, WARM_UP).map(({ text }) => text),
    timed: timed.map(({ text }) => text),
    meanWords: timed.reduce((sum, { words }) => sum + words, 0) / size,
  };
}

/** Without case, accents, digits and punctuation, any of which a model may ignore. */
const letters = (sentence) => sentence.normalize("NFKD").toLowerCase().replace(/\P{L}/gu, "");
