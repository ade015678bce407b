// Each command, from its start to its exit.
import { comments, resize, tagged, writeCsv } from "../lib/comments.mjs";
import { essays, rubricModel } from "../lib/essays.mjs";
import { count } from "../lib/figures.mjs";
import { longComments } from "../lib/unseen.mjs";

/** A run that is quicker than this, in seconds, is repeated, and the best of three counts. */
const BRIEF = 1;

/** Each kind of input: what to call one of a given size, and how to make it. */
const comment = {
  name: (size) => `${count(size)} words`,
  make: async (bench, size) => (await longComments(bench, 1, size))[0],
};
const model = { name: (name) => `\`${name}\``, make: (_, name) => name };
export const tags = file("comments", ["text", "problem"], (bench, size) => resize(tagged(bench), size));
/** Each student reviews four others on five questions. */
const reviews = file("comments", ["reviewer", "reviewee", "question", "score", "text"], (bench, size) =>
  resize(comments(bench), size).map(({ text }, at) => ({
    reviewer: `s${Math.floor(at / 20)}`,
    reviewee: `s${(Math.floor(at / 20) + (Math.floor(at / 5) % 4) + 1) % Math.ceil(size / 20)}`,
    question: `Question ${at % 5}`,
    score: 1 + ((at % 7) % 5),
    text,
  })),
);
export const writing = file("texts", ["score", "text"], essays);
/** Four taggers to a comment and a hundred tags to a tagger. One tag in seven dissents. */
const votes = file("tags", ["tagger", "text", "problem"], (bench, size) =>
  resize(tagged(bench), size / 4).flatMap(({ text, problem }, at) =>
    [0, 1, 2, 3].map((seat) => ({
      tagger: `t${4 * Math.floor(at / 100) + seat}`,
      text,
      problem: (4 * at + seat) % 7 === 0 ? 1 - problem : problem,
    })),
  ),
);

/** A line each: the kind of input, a small and a large size, and the arguments, given the input and a new path. */
export const commands = {
  check: command(comment, [20, 5000], (text) => ["check", "--", text]),
  score: command(reviews, [100, 100_000], (input, out) => ["score", input, "-o", `${out}.csv`]),
  report: command(reviews, [100, 100_000], (input, out) => ["report", input, "-o", `${out}.html`]),
  agreement: command(votes, [100, 100_000], (input) => ["agreement", input]),
  train: command(tags, [100, 10_000], (input, out) => ["train", input, "-o", `${out}.phm`]),
  evaluate: command(tags, [100, 100_000], (input) => ["evaluate", input]),
  compare: command(tags, [200, 10_000], (input, out) => ["compare", input, "--methods", "svm,naive-bayes", "-o", out]),
  "rubric-train": command(writing, [100, 1000], (input, out) => ["rubric", "train", input, "-o", `${out}.phm`]),
  "rubric-score"(bench) {
    const model = bench.scratch(rubricModel(bench));
    return command(writing, [100, 1000], (input) => ["rubric", "score", input, "--model", model])(bench);
  },
  "rubric-evaluate": command(writing, [100, 1000], (input) => ["rubric", "evaluate", input]),
  "rubric-audit": command(writing, [100, 1000], (input) => ["rubric", "audit", input]),
  inspect: command(model, ["svm", "default"], (name) => ["inspect", name]),
};

export function file(unit, columns, rows) {
  return {
    name: (size) => `${count(size)} ${unit}`,
    make: (bench, size) => writeCsv(bench, "input.csv", columns, rows(bench, size)),
  };
}

let outputs = 0;

function command(kind, [small, large], args) {
  return async (bench) => {
    const timings = [];
    for (const size of [small, typeof large === "number" ? bench.size(large, 2 * small) : large]) {
      const input = await kind.make(bench, size);
      // A new path each time, or `compare` would resume.
      const run = () => bench.peerhint(...args(input, bench.scratch(`output-${outputs++}`))).seconds;
      const first = run();
      const seconds = first < BRIEF && !bench.quick ? Math.min(first, run(), run()) : first;
      timings.push({ input: kind.name(size), size, milliseconds: 1000 * seconds });
    }
    return [{ name: `\`peerhint ${args("", "").join(" ").match(/^(rubric )?\w+/)[0]}\``, timings }];
  };
}
