// Turns the coach's keys into what this course's students see. The instructor's `labels` and `messages` can only take away.
import type { Analysis, Coaching, NextStep } from "../lib/types.js";
import type { Context } from "./context.js";

/** The labels that the coach knows. A course model may lack some, and have others. */
export const KNOWN_LABELS = ["problem", "suggestion", "praise", "harsh"] as const;

/** The label that a next step asks about. Asking for a rephrase does not depend on `labels`. */
const ASKS_ABOUT: Record<NextStep, string | undefined> = {
  "add-fix": "suggestion",
  "name-problem": "problem",
  "be-specific": "praise",
  rephrase: undefined,
};

export const NEXT_STEPS = Object.keys(ASKS_ABOUT) as NextStep[];

export function labelText({ say }: Context, label: string): string {
  return say(KNOWN_LABELS.find((known) => known === label) ?? `label-${label}`);
}

/** The labels that can appear as something a comment does. Until the model has loaded, the default model's are assumed. */
export function shownLabels(context: Context): string[] {
  const chosen = context.settings.labels;
  return (context.detector?.labels ?? KNOWN_LABELS).filter(
    (label) => label !== "harsh" && (chosen?.includes(label) ?? true) && labelText(context, label),
  );
}

/** What the comment does: the coach's choice, then a course model's own labels, which an insult does not earn either. */
export function earnedLabels(context: Context, analysis: Analysis, coaching: Coaching): string[] {
  const shown = shownLabels(context);
  const own = shown.filter(
    (label) => !KNOWN_LABELS.some((known) => known === label) && analysis.labels[label]?.verdict === "yes",
  );
  return [...coaching.does.filter((label) => shown.includes(label)), ...(coaching.next === "rephrase" ? [] : own)];
}

/** The wording of a next step, or "" where it is switched off. */
export function stepText(context: Context, step: NextStep): string {
  const label = ASKS_ABOUT[step];
  return label && context.settings.labels?.includes(label) === false ? "" : context.say(step);
}
