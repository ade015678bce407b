import type { Bindings } from "./bindings.js";
import type { Compiled } from "./compile.js";
import { PeerhintError } from "./errors.js";
/**
 * One wasm instance, with a memory of its own. A trap leaves that memory in an unknown state, so the instance stops
 * for good and its owner makes another. `B` is the module's exports.
 */
export declare class Instance<B extends Bindings = Bindings> {
    #private;
    static create<B extends Bindings = Bindings>(compiled: Compiled): Promise<Instance<B>>;
    /** For a module that `create` has accepted. Chromium's main thread allows this only up to 8 MB. */
    static createSync({ name, module }: Compiled): Instance;
    private constructor();
    /** Why the instance has stopped, if it has. */
    get failure(): PeerhintError | undefined;
    /** Runs synchronous exports. Errors that Rust returns pass through, and do not stop the instance. */
    call<T>(work: (bindings: B) => T): T;
    /** Like `call`, and a promise that comes back rejects if the instance stops: Rust would never settle it. */
    run<T>(work: (bindings: B) => T | Promise<T>): T | Promise<T>;
    /** Rejects pending calls and ignores every later wake-up. The first reason stands. */
    stop(reason: PeerhintError): void;
}
