// `peerhint score` beside Python, from one CSV file to another.
import { readFileSync, rmSync } from "node:fs";
import { comments, resize, wordCount, writeCsv } from "../lib/comments.mjs";
import { count, mean } from "../lib/figures.mjs";
import { timePython } from "../lib/peers.mjs";

function compare(bench, { model, size, script, settings }) {
  const rows = resize(comments(bench), size);
  const words = Math.round(mean(rows.map(({ text }) => wordCount(text))));
  const input = writeCsv(bench, "comments.csv", ["text"], rows);
  const [output, runs] = [bench.scratch("scored.csv"), bench.size(2, 1)];
  const checked = (result) => {
    if (lines(output) !== lines(input)) throw new Error("The scored file does not have every row.");
    rmSync(output);
    return result;
  };

  const score = () => bench.peerhint("score", input, "--model", model, "-o", output).seconds;
  const ours = checked(Math.min(...Array.from({ length: runs }, score)));
  const peer = checked(timePython(bench, "scoring", script, { input, output, runs, cores: bench.cores, ...settings }));
  const note = `best of ${runs} on ${count(size)} comments of ${words} words on average; the peer has ${peer.setup}`;
  return { ours, theirs: peer.seconds, note };
}

function lines(file) {
  const bytes = readFileSync(file);
  let total = 0;
  for (let at = bytes.indexOf("\n"); at >= 0; at = bytes.indexOf("\n", at + 1)) total++;
  return total;
}

function shape(bench, model) {
  const { output } = bench.peerhint("inspect", model);
  const weights = /^size +(\d+) weights/m.exec(output)?.[1];
  if (!weights) throw new Error(`\`peerhint inspect\` gave no number of weights:\n${output}`);
  return { weights: Number(weights), labels: output.match(/^label /gm).length };
}

export const scoreSvm = {
  work: "`score` with the SVM, a million comments",
  peer: "scikit-learn",
  unit: "s",
  target: { times: 8 },
  measure(bench) {
    const { weights, labels } = shape(bench, "svm");
    // A term has an inverse document frequency and a weight for each label, and a label has a bias.
    const settings = { labels, terms: Math.round((weights - labels) / (labels + 1)) };
    return compare(bench, { model: "svm", size: bench.size(1_000_000, 12_000), script: "score_sklearn.py", settings });
  },
};

export const scoreHan = {
  work: "`score` with the default model, 100,000 comments",
  peer: "onnxruntime, the same network",
  unit: "s",
  target: { times: 2 },
  measure(bench) {
    const trial = { trialRows: bench.size(20_000, 300), batches: bench.size([16, 32, 64, 128, 512], [64]) };
    const settings = { weights: shape(bench, "default").weights, ...trial };
    return compare(bench, { model: "default", size: bench.size(100_000, 3000), script: "score_onnx.py", settings });
  },
};
