import { isSoftware, requestAdapter } from "../lib/webgpu.js";

export interface Gpu {
  name: string;
  software: boolean;
}

/** The adapter that the WebGPU engine would get, if any. Browsers leave out what they prefer not to tell. */
export async function findGpu(): Promise<Gpu | undefined> {
  const adapter = await requestAdapter();
  if (!adapter) return undefined;
  const { vendor, architecture, description } = adapter.info ?? {};
  const name = [vendor, architecture, description].filter(Boolean).join(" ");
  return { name: name || "not named by this browser", software: Boolean(isSoftware(adapter)) };
}

/** What a reader must know before trusting the times. */
export function caveat(gpu: Gpu | undefined): string {
  if (!gpu) return "This browser offers no WebGPU here, so the CPU runs alone.";
  return gpu.software
    ? "This is a software adapter: the CPU imitates a GPU. Its times mean nothing for real hardware, so the run is kept small."
    : "";
}
