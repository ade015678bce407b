// The script tag: attaches a widget with the tag's own attributes as its options.
import { coach, load, summarize } from "../lib/index.js";
import { optionsFrom } from "./attributes.js";
import { reporter } from "./report.js";
import { type Widget, attach } from "./widget.js";

const api = { attach, load, coach, summarize, widget: undefined as Widget | undefined };
const tag = document.currentScript;

// Not `"peerhint" in window`: that is also true of a page that has an element with this id.
if (!Object.hasOwn(window, "peerhint")) Object.assign(window, { peerhint: api });

function start(): void {
  const report = reporter(document);
  try {
    api.widget = attach(tag ? optionsFrom(tag.dataset, report) : {});
  } catch (error) {
    report(error);
  }
}

if (!tag?.hasAttribute("data-manual")) {
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", start);
  else start();
}
