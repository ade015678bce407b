import { siteFolder, whyUnreachable } from "../site/address.js";
import { copyOnClick } from "../site/copy.js";
import { element } from "../site/elements.js";
import { asHtml } from "../site/snippet.js";
import { attach } from "../widget/index.js";
import { startReview } from "./review.js";
import { startSwitches } from "./switches.js";

/** The single file has no peerhint.js beside it, and no WebGPU module. */
export function startDemo({ singleFile = false } = {}): void {
  const form = element("#review", HTMLFormElement);
  // Named as the switches name them, or the widget would take their first choice for a change and load again.
  const widget = attach({ root: form, fields: "textarea", scores: ".score", model: "han", engine: "auto" });
  startReview(form, widget);
  startSwitches(widget, singleFile);
  showSnippet(!singleFile && !whyUnreachable(siteFolder));
}

function showSnippet(published: boolean): void {
  const snippet = element("#snippet", HTMLElement);
  const src = new URL("peerhint.js", published ? siteFolder : "https://your-site.example/peerhint/").href;
  snippet.textContent = asHtml({ src, data: { fields: "textarea" }, properties: {} });
  element("#stand-in", HTMLElement).hidden = published;
  copyOnClick(element("#copy", HTMLElement), snippet, element("#copied", HTMLElement));
}
