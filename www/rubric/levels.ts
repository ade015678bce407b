// Draws each criterion's scale, with the draft's level marked on it.
import type { Assessment, Criterion, Level } from "../lib/types.js";
import { byId, make, setText } from "../site/elements.js";

const UNSCORED = {
  empty: "Type or paste a draft to see its levels.",
  "no-known-words": "The model knows none of these words, so it gives no estimate.",
};

/** The levels on show belong to an earlier text until `showLevels` is called. */
export function showBusy(busy: boolean): void {
  byId("scoring").hidden = !busy;
  byId("criteria").ariaBusy = String(busy);
}

/** `outcome` is a message if the draft was refused. */
export function showLevels(criteria: readonly Criterion[], outcome: Assessment | string): void {
  const refused = typeof outcome === "string";
  const scores = new Map(refused ? [] : Object.entries(outcome.scores));
  showBusy(false);
  setText(byId("unscored"), refused ? outcome : outcome.reason ? UNSCORED[outcome.reason] : "");
  byId("criteria").replaceChildren(...criteria.map((criterion) => scale(criterion, scores.get(criterion.name)?.score)));
  const spoken = criteria.flatMap(({ name }) => {
    const level = scores.get(name)?.score;
    return level === undefined ? [] : `${name}: ${level}.`;
  });
  setText(byId("spoken"), spoken.join(" "));
}

function scale({ name, levels }: Criterion, reached: Level | undefined): HTMLElement {
  const steps = levels.map((level) => make("li", { ariaCurrent: level === reached ? "true" : null }, String(level)));
  return make("div", { className: "criterion" }, make("h3", {}, name), make("ol", { className: "scale" }, ...steps));
}
