import { compile } from "./compile.js";
import { explain, PeerhintError } from "./errors.js";
import { EngineRunner } from "./runner.js";
import type { Model } from "./session.js";

/** The part of WebGPU that is used here. Browsers first had `isFallbackAdapter` on the adapter, then on its `info`. */
export interface Adapter {
  isFallbackAdapter?: boolean;
  info?: { isFallbackAdapter?: boolean; vendor: string; architecture: string; description: string };
  requestDevice(): Promise<{ destroy(): void }>;
}

interface Scope {
  navigator?: { gpu?: { requestAdapter(options: object): Promise<Adapter | null> } };
}

const CURE = 'Use the engine "auto" or "cpu".';

// The adapter is asked for before the WebGPU module is downloaded, as that is megabytes.
export async function requestAdapter(): Promise<Adapter | null | undefined> {
  return (globalThis as Scope).navigator?.gpu?.requestAdapter({ powerPreference: "high-performance" });
}

export function isSoftware(adapter: Adapter): boolean | undefined {
  return adapter.info?.isFallbackAdapter ?? adapter.isFallbackAdapter;
}

/** A software adapter does not count: it is the CPU again, by a slower road. */
export async function hasGpu(): Promise<boolean> {
  const adapter = await requestAdapter();
  return adapter != null && !isSoftware(adapter);
}

export async function requireAdapter(): Promise<Adapter> {
  const adapter = await requestAdapter();
  if (adapter) return adapter;
  const needs = "a browser that supports this device's GPU, and a page served over HTTPS or from localhost";
  throw new PeerhintError("no-webgpu", `There is no WebGPU adapter here: it needs ${needs}. ${CURE}`);
}

export async function openOnWebgpu(model: Model, base: URL | undefined): Promise<EngineRunner> {
  const compiled = await compile("webgpu", base);
  try {
    return await EngineRunner.open(compiled, model);
  } catch (error) {
    // Rust opens the device and the model in one call. The model is to blame only if a device can be had.
    await requireDevice();
    throw error;
  }
}

async function requireDevice(): Promise<void> {
  try {
    (await (await requireAdapter()).requestDevice()).destroy();
  } catch (error) {
    throw explain(error, "no-webgpu", (detail) => `WebGPU could not open a device (${detail}). ${CURE}`);
  }
}
