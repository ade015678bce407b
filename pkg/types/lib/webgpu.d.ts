import { EngineRunner, type Model } from "./runner.js";
/** The part of WebGPU that is used here. Browsers first had `isFallbackAdapter` on the adapter, then on its `info`. */
interface Adapter {
    isFallbackAdapter?: boolean;
    info?: {
        isFallbackAdapter?: boolean;
    };
    requestDevice(): Promise<{
        destroy(): void;
    }>;
}
/** A software adapter does not count: it is the CPU again, by a slower road. */
export declare function hasGpu(): Promise<boolean>;
export declare function requireAdapter(): Promise<Adapter>;
export declare function openOnWebgpu(model: Model, base: URL | undefined): Promise<EngineRunner>;
export {};
