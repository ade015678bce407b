import { AutoRunner } from "./auto.js";
import type { Bindings } from "./bindings.js";
import { prepareCoaching } from "./coaching.js";
import { compile } from "./compile.js";
import { createDetector } from "./detector.js";
import { PeerhintError } from "./errors.js";
import { Instance } from "./instance.js";
import { checkOptions, type Settings } from "./options.js";
import { openRubric } from "./rubric.js";
import { EngineRunner } from "./runner.js";
import { badModel, type Model } from "./session.js";
import type { Detector, LoadOptions } from "./types.js";
import { openOnWebgpu, requireAdapter } from "./webgpu.js";

/** Downloads a model and the wasm that it needs. Rejects with a `PeerhintError`. */
export async function load(options: LoadOptions = {}): Promise<Detector> {
  return loadChecked(checkOptions(options));
}

export async function loadChecked({ model: source, engine, base }: Settings): Promise<Detector> {
  if (engine === "webgpu") await requireAdapter();

  // The WebGPU module is megabytes, so it waits until the model is known to run on it.
  const [core, bytes] = await Promise.all([compile("core", base), source.read()]);
  const model = { name: source.name, bytes };
  const [instance] = await Promise.all([Instance.create(core), prepareCoaching(core)]);
  const needed = requiredModule(instance, model);

  if (needed === "rubric") {
    if (engine !== "webgpu") return createDetector(await openRubric(await compile("full", base), model));
    throw new PeerhintError("bad-option", 'A rubric model runs on the CPU only. Use the engine "auto" or "cpu".');
  }
  if (engine === "webgpu") return createDetector(await openOnWebgpu(model, base));
  const cpu =
    needed === "core"
      ? await EngineRunner.open(core, model, instance)
      : await EngineRunner.open(await compile(needed, base), model);
  return createDetector(engine === "auto" ? new AutoRunner(cpu, model, base) : cpu);
}

function requiredModule(core: Instance, model: Model): ReturnType<Bindings["requiredModule"]> {
  try {
    return core.call((bindings) => bindings.requiredModule(model.bytes));
  } catch (error) {
    throw badModel(model, error);
  }
}
