import { load } from "peerhint";
import { attach } from "peerhint/widget";

if (globalThis.document) attach({ fields: "textarea" });

globalThis.problemVerdict = async (options) => {
  const detector = await load(options);
  const { labels } = await detector.analyze("The tests are missing and the build does not work.");
  detector.dispose();
  return labels.problem.verdict;
};
