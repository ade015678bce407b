import type { Engine } from "./types.js";

/** The weight that earlier measurements keep at each new one, so that the verdict can follow a change of pace. */
const MEMORY = 0.8;

class Pace {
  #runs = 0;
  #ms = 0;
  #size = 0;

  record(ms: number, size: number): void {
    // An engine's first run pays for compiling code or shaders, and says little about the runs to come.
    if (this.#runs++ === 0) return;
    this.#ms = this.#ms * MEMORY + ms;
    this.#size = this.#size * MEMORY + size;
  }

  /** Milliseconds a character, once it is known. */
  get rate(): number | undefined {
    return this.#size > 0 ? this.#ms / this.#size : undefined;
  }
}

/** How fast each engine has been, on this device, at one kind of work. */
export class Contest {
  readonly #pace = { cpu: new Pace(), webgpu: new Pace() };

  record(engine: Engine, ms: number, size: number): void {
    this.#pace[engine].record(ms, size);
  }

  /** The time that the CPU is expected to take, or 0 until it has been measured. */
  cpuTime(size: number): number {
    return (this.#pace.cpu.rate ?? 0) * size;
  }

  /** The CPU is measured first, then the GPU; after that the faster one has the work. */
  favoursGpu(): boolean {
    const { cpu, webgpu } = this.#pace;
    if (cpu.rate === undefined) return false;
    return webgpu.rate === undefined || webgpu.rate < cpu.rate;
  }
}
