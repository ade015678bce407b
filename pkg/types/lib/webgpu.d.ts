import { EngineRunner } from "./runner.js";
import type { Model } from "./session.js";
/** The part of WebGPU that is used here. Browsers first had `isFallbackAdapter` on the adapter, then on its `info`. */
export interface Adapter {
    isFallbackAdapter?: boolean;
    info?: {
        isFallbackAdapter?: boolean;
        vendor: string;
        architecture: string;
        description: string;
    };
    requestDevice(): Promise<{
        destroy(): void;
    }>;
}
export declare function requestAdapter(): Promise<Adapter | null | undefined>;
export declare function isSoftware(adapter: Adapter): boolean | undefined;
/** A software adapter does not count: it is the CPU again, by a slower road. */
export declare function hasGpu(): Promise<boolean>;
export declare function requireAdapter(): Promise<Adapter>;
export declare function openOnWebgpu(model: Model, base: URL | undefined): Promise<EngineRunner>;
