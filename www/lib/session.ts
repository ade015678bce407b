import type { Bindings } from "./bindings.js";
import type { Compiled } from "./compile.js";
import type { Bytes } from "./download.js";
import { disposedError, explain, PeerhintError } from "./errors.js";
import { Instance } from "./instance.js";

export interface Model {
  name: string;
  bytes: Bytes;
}

/** One model, open in an instance of its own: a crash touches no other detector, and disposal frees it all. */
export interface Session<Handle> {
  /** Opens the model afresh first if the instance has crashed. */
  run<T>(work: (handle: Handle) => T | Promise<T>): T | Promise<T>;
  dispose(): void;
}

/**
 * @param open  makes the wasm object that holds the model
 * @param unused  an instance of `compiled` that has not opened a model yet
 */
export async function openSession<Handle>(
  compiled: Compiled,
  model: Model,
  open: (bindings: Bindings, bytes: Bytes) => Handle | Promise<Handle>,
  unused?: Instance,
): Promise<Session<Handle>> {
  return keepOpen(await start(compiled, model, open, unused));
}

interface Started<Handle> {
  instance: Instance;
  handle: Handle;
  restart(): Promise<Started<Handle>>;
}

/** Only `live` leads to the instance and the model's bytes, so clearing it frees both. */
function keepOpen<Handle>(live: Started<Handle> | undefined): Session<Handle> {
  let reopening: Promise<void> | undefined;

  function run<T>(work: (handle: Handle) => T | Promise<T>): T | Promise<T> {
    if (!live) throw disposedError();
    const { instance, handle } = live;
    if (instance.failure?.code !== "crashed") return instance.run(() => work(handle));

    reopening ??= live
      .restart()
      .then((fresh) => {
        if (live) live = fresh;
        else fresh.instance.stop(disposedError());
      })
      .finally(() => (reopening = undefined));
    return reopening.then(() => run(work));
  }

  return {
    run,
    dispose() {
      live?.instance.stop(disposedError());
      live = undefined;
    },
  };
}

async function start<Handle>(
  compiled: Compiled,
  model: Model,
  open: (bindings: Bindings, bytes: Bytes) => Handle | Promise<Handle>,
  unused?: Instance,
): Promise<Started<Handle>> {
  const instance = unused ?? (await Instance.create(compiled));
  let handle: Handle;
  try {
    handle = await instance.run((bindings) => open(bindings, model.bytes));
  } catch (error) {
    throw badModel(model, error);
  }
  void instance.call((bindings) => bindings.deviceLost?.())?.then((reason) => instance.stop(deviceLost(reason)));
  return { instance, handle, restart: () => start(compiled, model, open) };
}

export function badModel(model: Model, error: unknown): PeerhintError {
  return explain(error, "bad-model", (detail) => `Could not open a model from ${model.name}: ${detail}.`);
}

function deviceLost(reason: string): PeerhintError {
  return new PeerhintError(
    "webgpu-lost",
    `The WebGPU device was lost (${reason}). Call load() again, or use the engine "auto", which carries on on the CPU.`,
  );
}
