// The finished report, its downloads, and the switch between it and tagging.
import { element } from "../site/elements.js";
import { byId, make, offer } from "./dom.js";
import type { Built } from "./protocol.js";

export function showResults({ html, reviewers, norms }: Built): void {
  const link = element("#save-report", HTMLAnchorElement);
  offer(link, html);
  offer(element("#save-reviewers", HTMLAnchorElement), reviewers);
  offer(element("#save-norms", HTMLAnchorElement), norms);
  element("#open-report", HTMLAnchorElement).href = link.href;

  // A new frame each time, as a new `src` would add to the page's history.
  const frame = make("iframe", { title: "Class report", src: link.href });
  frame.sandbox.add("allow-scripts");
  byId("report").replaceChildren(frame);
  byId("results").hidden = false;
}

export function hideResults(): void {
  byId("results").hidden = true;
  byId("report").replaceChildren();
}

export function listenForViews(): void {
  const showTagging = element("#show-tagging", HTMLInputElement);
  byId("views").onchange = () => {
    byId("report").hidden = showTagging.checked;
    byId("tagging").hidden = !showTagging.checked;
  };
}
