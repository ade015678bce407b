import { compile } from "./compile.js";
import { PeerhintError } from "./errors.js";
import { EngineRunner, type Model } from "./runner.js";

/** The part of WebGPU that is used here. Browsers first had `isFallbackAdapter` on the adapter, then on its `info`. */
interface Adapter {
  isFallbackAdapter?: boolean;
  info?: { isFallbackAdapter?: boolean };
}

interface Scope {
  navigator?: { gpu?: { requestAdapter(options: object): Promise<Adapter | null> } };
}

/** Asks before the WebGPU module is downloaded, which is megabytes. */
export async function findAdapter(): Promise<"hardware" | "software" | "none"> {
  const adapter = await (globalThis as Scope).navigator?.gpu?.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) return "none";
  return (adapter.info?.isFallbackAdapter ?? adapter.isFallbackAdapter) ? "software" : "hardware";
}

export async function requireAdapter(): Promise<void> {
  if ((await findAdapter()) !== "none") return;
  throw new PeerhintError(
    "no-webgpu",
    "There is no WebGPU adapter here: it needs a browser that supports this device's GPU, and a page served over " +
      'HTTPS or from localhost. Use the engine "auto" or "cpu".',
  );
}

export async function openOnWebgpu(model: Model, base: URL | undefined): Promise<EngineRunner> {
  return EngineRunner.open(await compile("webgpu", base), model);
}
