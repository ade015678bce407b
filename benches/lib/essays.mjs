// Stand-ins for scored writing, made from tagged comments, and a rubric model of them.
import { resize, tagged, writeCsv } from "./comments.mjs";

/** Five comments make a text, and its score is how many of them point out a problem. */
export function essays(bench, size) {
  const parts = resize(tagged(bench), 5 * size);
  return Array.from({ length: size }, (_, at) => parts.slice(5 * at, 5 * at + 5)).map((own) => ({
    score: own.reduce((sum, { problem }) => sum + Number(problem), 0),
    text: own.map(({ text }) => text).join(" "),
  }));
}

/** @returns {string} the name, in the scratch folder, of an exported model by the default method */
export function rubricModel(bench) {
  return bench.once("rubric model", () => {
    const input = writeCsv(bench, "essays.csv", ["score", "text"], essays(bench, 100));
    bench.peerhint("rubric", "train", input, "-o", bench.scratch("private.phm"));
    bench.peerhint("rubric", "export", bench.scratch("private.phm"), "-o", bench.scratch("rubric.phm"));
    return "rubric.phm";
  });
}
