// The finished report, its downloads, and the switch between it and tagging.
import { byId, element, make } from "../site/elements.js";
import { offer } from "./offer.js";
import type { Built } from "./protocol.js";

export function showResults({ html, reviewers, norms }: Built): void {
  const link = element("#save-report", HTMLAnchorElement);
  offer(link, html);
  offer(element("#save-reviewers", HTMLAnchorElement), reviewers);
  offer(element("#save-norms", HTMLAnchorElement), norms);
  element("#open-report", HTMLAnchorElement).href = link.href;

  // Not sandboxed: Chromium would refuse the report's links to its own sections, as loads of another origin's blob.
  byId("report").replaceChildren(make("iframe", { title: "Class report", src: link.href }));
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
