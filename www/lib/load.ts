import { AutoRunner } from "./auto.js";
import { prepareCoaching } from "./coaching.js";
import { compile } from "./compile.js";
import { createDetector } from "./detector.js";
import { Instance } from "./instance.js";
import { checkOptions } from "./options.js";
import { badModel, EngineRunner, type Model } from "./runner.js";
import type { Detector, LoadOptions } from "./types.js";
import { openOnWebgpu, requireAdapter } from "./webgpu.js";

/** Downloads a model and the wasm that it needs. Rejects with a `PeerhintError`. */
export async function load(options: LoadOptions = {}): Promise<Detector> {
  const { model: source, engine, base } = checkOptions(options);
  if (engine === "webgpu") await requireAdapter();

  const [core, bytes] = await Promise.all([
    compile("core", base),
    source.read(),
    engine === "webgpu" && compile("webgpu", base),
  ]);
  const model = { name: source.name, bytes };
  const [instance] = await Promise.all([Instance.create(core), prepareCoaching(core)]);
  const needed = requiredModule(instance, model);

  if (engine === "webgpu") return createDetector(await openOnWebgpu(model, base));
  const cpu =
    needed === "core"
      ? await EngineRunner.open(core, model, instance)
      : await EngineRunner.open(await compile(needed, base), model);
  return createDetector(engine === "auto" ? new AutoRunner(cpu, model, base) : cpu);
}

function requiredModule(core: Instance, model: Model): "core" | "full" {
  try {
    return core.call((bindings) => bindings.requiredModule(model.bytes));
  } catch (error) {
    throw badModel(model, error);
  }
}
