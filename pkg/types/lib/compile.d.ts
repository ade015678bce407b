import type { ModuleName } from "./bindings.js";
export interface Compiled {
    name: ModuleName;
    module: WebAssembly.Module;
    /** Where it came from, for messages. */
    origin: string;
    /** Makes the next `compile` download it again. */
    forget(): void;
}
/** Downloads and compiles a module, once however many detectors use it. A failure is tried again by the next caller. */
export declare function compile(name: ModuleName, base: URL | undefined): Promise<Compiled>;
