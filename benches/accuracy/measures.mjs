// The model card's figures, measured through the JavaScript API.
import { readFileSync } from "node:fs";
import path from "node:path";
import { parse } from "csv-parse/sync";
import { root } from "../../scripts/lib/project.mjs";

/** @typedef {Record<string, string>} Row */
/** @typedef {{ probability: number, verdict: string }} Result */
/** @typedef {{ row: Row, labels: Record<string, Result>, reason?: string }} Judged */
/** @typedef {(texts: string[]) => Promise<{ labels: Record<string, Result>, reason?: string }[]>} Analyze */

/** @type {<T>(items: T[], test: (item: T) => boolean) => number} */
const share = (items, test) => (100 * items.filter(test).length) / items.length;

/** @type {(judged: Judged[], label: string) => Judged[]} */
const tagged = (judged, label) => judged.filter(({ row, labels }) => row[label] && label in labels);

/** @type {(judged: Judged[], label: string) => Judged[]} */
const agreed = (judged, label) =>
  tagged(judged, label).filter(({ row }) => {
    const votes = [Number(row[`${label}_yes`]), Number(row[`${label}_no`])];
    return Math.min(...votes) === 0 && Math.max(...votes) >= 2;
  });

/** @type {(judged: Judged[], label: string) => number} */
const accuracy = (judged, label) =>
  share(tagged(judged, label), ({ row, labels }) => labels[label].probability > 0.5 === (row[label] === "1"));

/**
 * @param {Analyze} analyze
 * @param {string} file
 * @returns {Promise<Judged[]>}
 */
async function judge(analyze, file) {
  const rows = /** @type {Row[]} */ (parse(readFileSync(file), { columns: true }));
  const analyses = await analyze(rows.map(({ text }) => text));
  return rows.map((row, index) => ({ row, ...analyses[index] }));
}

/**
 * Percentages by name. One that needs a label that the model lacks is NaN.
 *
 * @param {Analyze} analyze
 * @param {string} data  the folder that holds reviews/
 * @returns {Promise<Record<string, number>>}
 */
export async function measure(analyze, data) {
  const test = await judge(analyze, path.join(data, "reviews/expertiza-test.csv"));
  const behaviour = await judge(analyze, path.join(data, "reviews/behaviour.csv"));
  const f1000 = await judge(analyze, path.join(data, "reviews/f1000rd.csv"));
  const cases = await judge(analyze, path.join(root, "corpus/cases.csv"));

  /** @type {(kind: string, isProblem: boolean) => number} */
  const recall = (kind, isProblem) =>
    share(
      f1000.filter(({ row }) => row.kind === kind),
      ({ labels }) => labels.problem.probability > 0.5 === isProblem,
    );
  /** @type {(judged: Judged[]) => number} */
  const harsh = (judged) =>
    share(
      judged.filter(({ labels }) => "harsh" in labels),
      ({ labels }) => labels.harsh.verdict === "yes",
    );
  const isUnsure = (/** @type {Judged} */ { labels }) => labels.problem.verdict === "unsure";
  const decided = agreed(test, "problem").filter((judged) => !isUnsure(judged));
  const kinds = [...new Set(tagged(cases, "problem").map(({ row }) => row.kind))];
  const ofKind = (/** @type {string} */ kind) => cases.filter(({ row }) => row.kind === kind);

  return {
    "problem, Expertiza, all rows": accuracy(test, "problem"),
    "problem, Expertiza, agreed rows": accuracy(agreed(test, "problem"), "problem"),
    "problem, agreed rows that are not `unsure`": accuracy(decided, "problem"),
    "share of agreed rows that are `unsure`": share(agreed(test, "problem"), isUnsure),
    "problem, behaviour cases": accuracy(behaviour, "problem"),
    "problem, F1000RD weakness against strength, balanced": (recall("weakness", true) + recall("strength", false)) / 2,
    "suggestion, Expertiza, all rows": accuracy(test, "suggestion"),
    "suggestion, Expertiza, agreed rows": accuracy(agreed(test, "suggestion"), "suggestion"),
    "praise, Expertiza": accuracy(test, "praise"),
    "share of Expertiza comments called harsh": harsh(test),
    "share of Expertiza comments called not English or gibberish": share(test, ({ reason }) => reason !== undefined),
    "own cases: problem": accuracy(cases, "problem"),
    ...Object.fromEntries(kinds.map((kind) => [`own cases: problem, ${kind}`, accuracy(ofKind(kind), "problem")])),
    "own cases: suggestion": accuracy(cases, "suggestion"),
    "own cases: praise": accuracy(cases, "praise"),
    "own cases: harsh ones called harsh": harsh(ofKind("harsh")),
    "own cases: blunt but civil ones called harsh": harsh(ofKind("blunt")),
  };
}

/**
 * Rows of a Markdown table, with a column for each model's figures.
 *
 * @param {Record<string, number>[]} columns
 * @returns {string[]}
 */
export function tableRows(columns) {
  const cell = (/** @type {number} */ value) => (Number.isNaN(value) ? "-" : value.toFixed(1));
  return Object.keys(columns[0]).map((name) => `| ${name} | ${columns.map((column) => cell(column[name])).join(" | ")} |`);
}
