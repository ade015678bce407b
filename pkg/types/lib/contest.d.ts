import type { Engine } from "./types.js";
/** How fast each engine has been, on this device, at one kind of work. */
export declare class Contest {
    #private;
    record(engine: Engine, ms: number, size: number): void;
    /** The time that the CPU is expected to take, or 0 until it has been measured. */
    cpuTime(size: number): number;
    /** The CPU is measured first, then the GPU; after that the faster one has the work. */
    favoursGpu(): boolean;
}
