// The benchmark page: times the engines on this device, on a click.
import { copyOnClick } from "../site/copy.js";
import { byId, element, make } from "../site/elements.js";
import { onFiles } from "../site/files.js";
import { keepOffline } from "../site/offline.js";
import { reasonOf } from "../widget/report.js";
import { caveat, findGpu, type Gpu } from "./device.js";
import { asMarkdown, factsOf, type Results, type Table, tablesOf } from "./results.js";
import { Run } from "./run.js";

const button = byId("run");
const status = byId("status");
const labels = { idle: button.textContent, running: "Stop" };

let model: File | undefined;
let running: AbortController | undefined;

async function run(): Promise<void> {
  const { signal } = setRunning(new AbortController());
  byId("results").hidden = true;
  byId("problem").replaceChildren();
  try {
    const onStep = (step: string) => (status.textContent = `${step}…`);
    show(await new Run({ model, gpu: await describeGpu(), signal, onStep }).finish());
    status.textContent = "Finished.";
  } catch (error) {
    status.textContent = signal.aborted ? "Stopped." : "";
    if (!signal.aborted) fail(error);
  } finally {
    setRunning(undefined);
  }
}

function setRunning<State extends AbortController | undefined>(state: State): State {
  running = state;
  button.textContent = state ? labels.running : labels.idle;
  element("#models", HTMLFieldSetElement).disabled = Boolean(state);
  return state;
}

async function describeGpu(): Promise<Gpu | undefined> {
  const gpu = await findGpu();
  byId("adapter").textContent = gpu?.name ?? "none";
  byId("caveat").textContent = caveat(gpu);
  return gpu;
}

function fail(error: unknown): void {
  byId("problem").textContent = reasonOf(error);
}

function show(results: Results): void {
  const [tables, facts] = [tablesOf(results), factsOf(results)];
  byId("tables").replaceChildren(...tables.map(draw));
  byId("facts").replaceChildren(...facts.map((fact) => make("li", {}, fact)));
  byId("markdown").textContent = asMarkdown(tables, facts);
  byId("results").hidden = false;
}

/** On a phone it may scroll sideways, so the keyboard must be able to reach it. */
function draw({ caption, head, rows }: Table): HTMLElement {
  const line = ([name = "", ...cells]: string[]) =>
    make("tr", {}, make("th", { scope: "row" }, name), ...cells.map((cell) => make("td", {}, cell)));
  const table = make(
    "table",
    {},
    make("caption", {}, caption),
    make("thead", {}, make("tr", {}, ...head.map((name) => make("th", { scope: "col" }, name)))),
    make("tbody", {}, ...rows.map(line)),
  );
  return make("section", { className: "sheet", tabIndex: 0, ariaLabel: caption }, table);
}

function choose(file: File | undefined): void {
  model = file;
  byId("model").textContent = file?.name ?? "the default";
  byId("default-model").hidden = !file;
}

keepOffline();
describeGpu().catch(fail);
onFiles(([file]) => {
  if (file && !running) choose(file);
});
byId("default-model").onclick = () => {
  choose(undefined);
  byId("choose").focus();
};
button.onclick = () => (running ? running.abort() : void run());
copyOnClick(byId("copy"), byId("markdown"), byId("copied"));
