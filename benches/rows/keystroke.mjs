// A keystroke in a long comment, beside the first analysis of that comment.
import { mean, round } from "../lib/figures.mjs";
import { longComments } from "../lib/unseen.mjs";
import { visit } from "../lib/visit.mjs";

const WORDS = 500;
/** Only its letters are timed. A space changes no word, so the cache would answer for the whole comment. */
const TYPED = " and rather vague";

/** The text after each letter that is typed at `at`. */
function typeAt(text, at) {
  const typed = [...TYPED].map((_, last) => TYPED.slice(0, last + 1)).filter((part) => !part.endsWith(" "));
  return typed.map((part) => text.slice(0, at) + part + text.slice(at));
}

function steps(text) {
  // After a letter, and so within a sentence.
  const half = text.length >> 1;
  const middle = typeAt(text, half + text.slice(half).search(/(?<=\p{L}) /u));
  const end = typeAt(middle.at(-1), middle.at(-1).length);
  const kinds = Object.entries({ scratch: [text], middle, end });
  return kinds.flatMap(([kind, texts]) => texts.map((text) => ({ kind, text })));
}

export const keystroke = {
  work: `A keystroke in a ${WORDS}-word comment`,
  peer: "peerhint, that comment from scratch",
  unit: "ms",
  target: { times: 10 },
  async measure(bench) {
    const comments = await longComments(bench, bench.size(80, 4), WORDS);
    const all = comments.flatMap(steps);
    // The first comments warm up the code that only long ones run.
    const skipped = comments.length >> 2;
    const first = (skipped * all.length) / comments.length;
    const { times } = await visit(bench, "peerhint", { timed: all.map(({ text }) => text) });
    const [scratch, middle, end] = ["scratch", "middle", "end"].map((kind) =>
      mean(times.filter((_, at) => at >= first && all[at].kind === kind)),
    );
    const places = `${round(middle)} ms in the middle and ${round(end)} ms at the end`;
    const note = `the slower of ${places}, over ${comments.length - skipped} comments`;
    return { ours: Math.max(middle, end), theirs: scratch, note };
  },
};
