import type { Bindings } from "./bindings.js";
import type { Compiled } from "./compile.js";
import type { Bytes } from "./download.js";
import { PeerhintError } from "./errors.js";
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
export declare function openSession<Handle>(compiled: Compiled, model: Model, open: (bindings: Bindings, bytes: Bytes) => Handle | Promise<Handle>, unused?: Instance): Promise<Session<Handle>>;
export declare function badModel(model: Model, error: unknown): PeerhintError;
