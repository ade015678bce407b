// The rubric page: takes an instructor's own model, and scores a draft with it as the draft is written.
import type { Criterion } from "../lib/types.js";
import { byId, element, make } from "../site/elements.js";
import { onFiles } from "../site/files.js";
import { keepOffline } from "../site/offline.js";
import { reasonOf } from "../widget/report.js";
import { showBusy, showLevels } from "./levels.js";
import { fetchLinked } from "./linked.js";
import { Scorer } from "./scorer.js";

const draft = element("#draft", HTMLTextAreaElement);
const invitation = byId("model").textContent;

let scorer: Scorer | undefined;
/** Counts the models asked for, so that a slow download cannot replace a file that was dropped meanwhile. */
let attempts = 0;

async function open(read: () => File | Promise<File>): Promise<void> {
  const attempt = ++attempts;
  close("");
  byId("recipe").hidden = true;
  byId("status").textContent = "Opening the model…";
  try {
    if (location.protocol === "file:") {
      throw new Error("Browsers do not start a worker from disk. Serve this folder over HTTP, as `npm start` does.");
    }
    const model = await read();
    if (attempt === attempts) start(model);
  } catch (error) {
    if (attempt === attempts) close(reasonOf(error));
  }
}

function start(model: File): void {
  let criteria: readonly Criterion[] = [];
  scorer = new Scorer(model, {
    opened(found) {
      criteria = found;
      showModel(model);
      showLevels(criteria, { scores: {}, reason: "empty" });
      if (draft.value) rescore();
      // Focus tells a screen reader that the model is ready. Scrolling would hide the introduction on a phone.
      draft.focus({ preventScroll: true });
    },
    failed: close,
    scored: (outcome) => showLevels(criteria, outcome),
  });
}

/** The draft is kept for the next model. */
function close(problem: string): void {
  scorer?.close();
  scorer = undefined;
  showModel(undefined);
  byId("problem").textContent = problem;
}

function showModel(model: File | undefined): void {
  document.body.classList.toggle("started", Boolean(model));
  byId("model").replaceChildren(...(model ? ["Model: ", make("bdi", {}, model.name)] : [invitation]));
  byId("choose").classList.toggle("primary", !model);
  byId("status").replaceChildren();
  byId("recipe").hidden = Boolean(model);
  byId("desk").hidden = !model;
}

function rescore(): void {
  showBusy(true);
  scorer?.score(draft.value);
}

keepOffline();
draft.addEventListener("input", rescore);
onFiles(([model, ...others]) => {
  if (others.length > 0) byId("problem").textContent = "Give one model at a time.";
  else if (model) void open(() => model);
});
const linked = new URLSearchParams(location.search).get("model");
if (linked) void open(() => fetchLinked(linked));
