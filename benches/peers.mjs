// Times peerhint beside its peers, and prints each ratio with its target. docs/development.md gives the method.
//
//   npm run bench -- [COMMENTS.csv] [--only a,b] [--quick] [--pkg DIR] [--bin FILE]
import { Bench } from "./lib/bench.mjs";
import { printTable, round } from "./lib/figures.mjs";

const bench = new Bench();
// These need the packages that may only just have been installed.
const browser = await import("./rows/browser.mjs");
const { keystroke } = await import("./rows/keystroke.mjs");
const { scoreHan, scoreSvm } = await import("./rows/score.mjs");
const { trainEncoder, trainHan } = await import("./rows/train.mjs");

const ROWS = {
  "comment-onnx": browser.commentOnnx,
  "comment-transformers": browser.commentTransformers,
  keystroke,
  "page-load": browser.pageLoad,
  download: browser.download,
  encoder: browser.encoder,
  "score-svm": scoreSvm,
  "score-han": scoreHan,
  "train-han": trainHan,
  "train-encoder": trainEncoder,
};

function cells({ entry: { work, peer, unit, target }, result }) {
  const goal = target.times ? `${target.times}×` : `at most ${target.atMost} ${unit}`;
  if (!result) return [work, peer, "", "", "", goal, "failed to run"];
  const { ours, theirs } = result;
  const isMet = target.times ? theirs / ours >= target.times : ours <= target.atMost;
  const figures = [`${round(ours)} ${unit}`, `${round(theirs)} ${unit}`, `${round(theirs / ours)}×`];
  return [work, peer, ...figures, goal, isMet ? "yes" : "no"];
}

const results = await bench.measure(ROWS, (row) => row.measure(bench));
printTable(["Work", "Peer", "peerhint", "The peer", "Ratio", "Target", "Met"], results.map(cells));
console.log();
for (const { name, result } of results) if (result) console.log(`- \`${name}\`: ${result.note}.`);
bench.printConditions();
