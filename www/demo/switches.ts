// The model and engine switches. A choice that cannot run is explained and undone, so that the hints carry on.
import { type Detector, PeerhintError } from "../lib/index.js";
import { control, element, setText } from "../site/elements.js";
import type { Options, Widget } from "../widget/index.js";
import { reasonOf } from "../widget/report.js";

interface Choice {
  model: string;
  engine: NonNullable<Options["engine"]>;
}

const NO_ADAPTER =
  "WebGPU is not available in this browser. It needs a supported graphics card and a page served over HTTPS. " +
  "The CPU gives the same hints.";
const NOT_CARRIED =
  "WebGPU is not available in this single file, which holds only the CPU engine. The hints are the same.";

export function startSwitches(widget: Widget, singleFile: boolean): void {
  const form = element("#switches", HTMLFormElement);
  const running = element("#running", HTMLElement);
  const refusal = element("#refusal", HTMLElement);
  const fault = element("#fault", HTMLElement);
  const model = control(form, "model");
  const engine = control(form, "engine");
  const chosen = () => ({ model: model.value, engine: engine.value }) as Choice;

  /** The latest choice that ran, and the latest that was asked for. A slow load must not report over its successor. */
  let working: Choice | undefined;
  let wanted: Choice | undefined;
  let detector: Detector | undefined;

  function showRunning(): void {
    if (!detector) return;
    const where = detector.engine === "webgpu" ? "WebGPU" : "the CPU";
    setText(running, `Running the ${detector.method.toUpperCase()} on ${where}`);
  }

  async function use(choice: Choice): Promise<void> {
    ({ model: model.value, engine: engine.value } = wanted = choice);
    detector = undefined;
    running.textContent = "Loading…";
    fault.replaceChildren();
    widget.configure(choice);
    try {
      const loaded = await widget.ready();
      if (wanted !== choice) return;
      [working, detector] = [choice, loaded];
      showRunning();
    } catch (error) {
      if (wanted === choice) await refuse(choice, error);
    }
  }

  async function refuse(choice: Choice, error: unknown): Promise<void> {
    const fallback: Choice | undefined =
      choice.engine === "webgpu" && (!working || working.engine === "webgpu") ? { ...choice, engine: "auto" } : working;
    working = undefined;
    if (fallback) {
      refusal.textContent = error instanceof PeerhintError && error.code === "no-webgpu" ? NO_ADAPTER : reasonOf(error);
      await use(fallback);
    } else {
      running.textContent = "Not running";
      fault.textContent = `Hints could not start. ${reasonOf(error)}`;
    }
  }

  form.addEventListener("change", () => {
    const missing = singleFile && engine.value === "webgpu";
    refusal.textContent = missing ? NOT_CARRIED : "";
    if (missing) engine.value = wanted?.engine ?? "auto";
    else void use(chosen());
  });
  // Under "auto", the engine can change from one comment to the next.
  document.addEventListener("peerhint-result", showRunning);
  document.addEventListener("peerhint-error", ({ detail: { error } }) => {
    if (detector && wanted && error instanceof PeerhintError && error.code === "webgpu-lost")
      void refuse(wanted, error);
  });
  void use(chosen());
}
