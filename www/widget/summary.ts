import { summarize } from "../lib/index.js";
import type { ReviewComment, Summary } from "../lib/types.js";
import type { Context } from "./context.js";
import type { Field } from "./field.js";
import { titleOf } from "./question.js";
import { reasonOf } from "./report.js";
import type { SummaryContent } from "./summary-view.js";
import { shownLabels, stepText } from "./wording.js";

/** What the summary says about a review's fields, or nothing while there is nothing to say. */
export function summaryOf(fields: readonly Field[], context: Context): SummaryContent | undefined {
  const { say, settings } = context;
  const judged = fields.flatMap((field, index) => (field.result ? [{ field, index, result: field.result }] : []));
  if (judged.length === 0) return undefined;
  const summary = count(
    judged.map(({ result: { text, analysis, rating } }) => ({ text, analysis, ...rating })),
    context,
  );

  const revisit = summary.revisit.flatMap(({ index, next }) => {
    const box = judged[index];
    // What a student has dismissed, or the instructor switched off, does not come back here.
    if (!box || !next || box.field.hint.dismissed || (next !== "copied" && !stepText(context, next))) return [];
    const reason = say(`revisit-${next}`);
    const title = titleOf(box.field.element, settings) || say("untitled", { count: box.index + 1 });
    return reason ? [{ index: box.index, title, reason }] : [];
  });
  if (summary.written === 0 && revisit.length === 0) return undefined;

  const percent = new Intl.NumberFormat(say("lang"), { style: "percent" });
  const rows = [
    { label: "problem", key: "problems", typical: summary.class?.problemShare },
    { label: "suggestion", key: "suggestions", typical: summary.class?.suggestionShare },
  ] as const;
  const counts = rows
    .filter(({ label, key }) => summary.written > 0 && shownLabels(context).includes(label) && say(key))
    .map(({ label, key, typical }) => ({
      label,
      text: say(key, { count: summary[key] }),
      none: summary[key] === 0,
      comparison:
        typical === undefined
          ? ""
          : say("class", { yours: percent.format(summary[key] / summary.written), typical: percent.format(typical) }),
    }));

  return {
    lang: say("lang"),
    title: say("summary"),
    written: say("written", { count: summary.written }),
    counts,
    copies: summary.copies.map(({ length }) => say("copies", { count: length })).filter(Boolean),
    revisitTitle: say("revisit"),
    revisit,
    footer: revisit.length > 0 ? say("optional") : "",
  };
}

/** Bad norms cost the comparison, not the summary. */
function count(comments: ReviewComment[], { norms, report }: Context): Summary {
  try {
    return summarize(comments, norms);
  } catch (error) {
    const summary = summarize(comments);
    report(`The review is not compared with the class. ${reasonOf(error)}`);
    return summary;
  }
}
