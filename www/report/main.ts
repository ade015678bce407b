// The drop page: takes an export, has a worker build the report, and shows what comes back.
import { byId, element, make } from "../site/elements.js";
import { keepOffline } from "../site/offline.js";
import { showAgreement } from "./agreement.js";
import { listenForFiles } from "./files.js";
import { onOptions, showOptions } from "./options.js";
import type { Choice, Flags, Reply, Request } from "./protocol.js";
import { hideResults, listenForViews, showResults } from "./results.js";
import { Tagging } from "./tagging.js";

/** New on each visit, so that a model trained on one sample is checked on another. */
const seed = Math.floor(Math.random() * 2 ** 32);
const progress = element("#progress", HTMLProgressElement);
const tagging = new Tagging(send);

let file: File | undefined;
let model: File | undefined;
let flags: Flags = {};
/** One for each report: ending it cancels the work and frees all of its memory. */
let worker: Worker | undefined;

function send(request: Request): void {
  worker?.postMessage(request);
}

function take(files: File[]): void {
  const models = files.filter(({ name }) => /\.phm$/i.test(name));
  const exports = files.filter((each) => !models.includes(each));
  if (exports.length > 1 || models.length > 1) {
    showProblem("Give one export at a time, and one model at most.");
    return;
  }
  if (files.length === 0) return;
  if (exports[0]) [file, flags] = [exports[0], {}];
  model = models[0] ?? model;
  build();
}

function stop(status: string): void {
  worker?.terminate();
  worker = undefined;
  hideResults();
  byId("working").hidden = true;
  byId("problem").replaceChildren();
  byId("status").textContent = status;
}

function build(): void {
  byId("model").hidden = !model;
  byId("model-name").textContent = model?.name ?? "";
  stop(file ? `Reading ${file.name}…` : "");
  if (!file) return;
  if (location.protocol === "file:") {
    stop("");
    showProblem("Browsers do not start a worker from disk. Serve this folder over HTTP, as `npm start` does.");
    return;
  }
  document.body.classList.add("started");
  showOptions(flags);
  progress.removeAttribute("value");
  byId("done").textContent = "";
  byId("working").hidden = false;

  worker = new Worker("report-worker.js", { type: "module" });
  worker.onmessage = ({ data }: MessageEvent<Reply>) => receive(data);
  worker.onerror = () => {
    stop("");
    showProblem("The page's worker failed. Check that report-worker.js is beside this page, and reload.");
  };
  send({ kind: "build", job: { file, model, flags, seed } });
}

function receive(reply: Reply): void {
  switch (reply.kind) {
    case "read":
      byId("status").textContent = `${file?.name ?? ""}: ${reply.layout.counts}.`;
      {
        showOptions(flags, reply.layout);
        return;
      }
    case "progress": {
      const [done, total] = [reply.done.toLocaleString("en"), reply.total.toLocaleString("en")];
      progress.value = reply.done / reply.total;
      byId("done").textContent = `${done} of ${total}, on the ${reply.engine === "webgpu" ? "GPU" : "CPU"}`;
      return;
    }
    case "built":
      byId("working").hidden = true;
      byId("status").append(" The report is ready.");
      showResults(reply);
      {
        tagging.start(reply);
        return;
      }
    case "problem":
      stop("");
      {
        showProblem(reply.message, reply.choice);
        return;
      }
    case "agreement": {
      showAgreement(reply.labels);
      return;
    }
    case "tags": {
      tagging.save(reply.csv);
      return;
    }
  }
}

function showProblem(message: string, choice?: Choice): void {
  byId("problem").replaceChildren(make("p", {}, message));
  if (!choice) return;
  const choose = (candidate: string) => () => {
    flags = { ...flags, [choice.flag]: candidate };
    build();
  };
  const buttons = choice.candidates.map((candidate) =>
    make("button", { className: "button", onclick: choose(candidate) }, candidate),
  );
  byId("problem").append(make("p", { className: "row" }, "Choose one:", ...buttons));
}

keepOffline();
listenForFiles(take, showProblem);
listenForViews();
onOptions((given) => {
  flags = given;
  build();
});
byId("cancel").onclick = () => stop("Cancelled.");
byId("default-model").onclick = () => {
  model = undefined;
  build();
};
