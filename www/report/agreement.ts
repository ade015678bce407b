// Words for the agreement that Rust has counted.
import { byId, make } from "../site/elements.js";
import type { Agreement } from "./protocol.js";

const percent = (share: number) => Math.round(100 * share);

export function showAgreement(labels: Agreement[]): void {
  const empty = make("li", { className: "help" }, "Tag a few comments to find out.");
  byId("agreement").replaceChildren(...(labels.length > 0 ? labels.map(describe) : [empty]));
}

function describe({ label, tagged, unsure, agreed, missed, extra, share }: Agreement): HTMLElement {
  const headline = share
    ? `${percent(share.value)}% (likely ${percent(share.low)}–${percent(share.high)}%)`
    : "not yet known";
  const detail =
    `It agreed on ${agreed} of the ${tagged - unsure} that it decided, and was unsure of ${unsure} more. ` +
    `It said no to ${missed} of your yeses, and yes to ${extra} of your noes.`;
  return make("li", {}, make("strong", {}, `${label}: ${headline}`), " ", make("span", { className: "help" }, detail));
}
