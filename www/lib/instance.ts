import createCore from "wasm-glue/core";
import createFull from "wasm-glue/full";
import createWebgpu from "wasm-glue/webgpu";
import type { Bindings, Glue } from "./bindings.js";
import type { Compiled } from "./compile.js";
import { explain, PeerhintError } from "./errors.js";

// The glue is a few kilobytes a module. Bundling all of it spares users' builds from loading script chunks.
const GLUE = { core: createCore, full: createFull, webgpu: createWebgpu };

/** What a stopped instance's exports return. The glue reads it as a result with no error in it. */
const NOTHING: readonly never[] = [];

/**
 * One wasm instance, with a memory of its own. A trap leaves that memory in an unknown state, so the instance stops
 * for good and its owner makes another. `B` is the module's exports.
 */
export class Instance<B extends Bindings = Bindings> {
  readonly #glue: Glue & B;
  readonly #pending = new Set<(error: PeerhintError) => void>();
  #failure: PeerhintError | undefined;
  /** Calls under way on the stack, ours and nested ones. At 0, wasm is being woken by a promise or the GPU. */
  #depth = 0;

  static async create<B extends Bindings = Bindings>(compiled: Compiled): Promise<Instance<B>> {
    const glue = GLUE[compiled.name]() as Glue & B;
    let found: string;
    let exports: WebAssembly.Exports;
    try {
      exports = await glue.default({ module_or_path: compiled.module });
      found = glue.version();
    } catch (error) {
      // Script and wasm from different builds disagree on imports (LinkError) or exports (TypeError).
      if (error instanceof WebAssembly.LinkError || error instanceof TypeError)
        throw mismatch(compiled, "another version");
      const cure = "Dispose of detectors that are not in use, or close other tabs to free memory.";
      throw explain(error, "crashed", (detail) => `WebAssembly could not start (${detail}). ${cure}`);
    }
    if (found !== PEERHINT_VERSION) throw mismatch(compiled, `version ${found}`);
    return new Instance(glue, exports);
  }

  /** For a module that `create` has accepted. Chromium's main thread allows this only up to 8 MB. */
  static createSync({ name, module }: Compiled): Instance {
    const glue = GLUE[name]() as Glue;
    return new Instance(glue, glue.initSync({ module }));
  }

  private constructor(glue: Glue & B, exports: WebAssembly.Exports) {
    this.#glue = glue;
    glue.replaceExports(Object.fromEntries(Object.entries(exports).map(([name, value]) => [name, this.#guard(value)])));
  }

  /** Why the instance has stopped, if it has. */
  get failure(): PeerhintError | undefined {
    return this.#failure;
  }

  /** Runs synchronous exports. Errors that Rust returns pass through, and do not stop the instance. */
  call<T>(work: (bindings: B) => T): T {
    if (this.#failure) throw this.#failure;
    this.#depth++;
    try {
      return work(this.#glue);
    } catch (error) {
      throw this.failure ?? error;
    } finally {
      this.#depth--;
    }
  }

  /** Like `call`, and a promise that comes back rejects if the instance stops: Rust would never settle it. */
  run<T>(work: (bindings: B) => T | Promise<T>): T | Promise<T> {
    const result = this.call(work);
    if (!(result instanceof Promise)) return result;
    return new Promise<T>((resolve, reject) => {
      this.#pending.add(reject);
      void result.then(resolve, reject).then(() => this.#pending.delete(reject));
      // A promise's executor swallows a trap inside it.
      if (this.#failure) reject(this.#failure);
    });
  }

  /** Rejects pending calls and ignores every later wake-up. The first reason stands. */
  stop(reason: PeerhintError): void {
    this.#failure ??= reason;
    for (const reject of this.#pending) reject(this.#failure);
    this.#pending.clear();
  }

  /** Every way into wasm is an export, callbacks included, so this sees the traps that no caller's `catch` can. */
  #guard(value: WebAssembly.ExportValue): WebAssembly.ExportValue {
    if (typeof value !== "function") return value;
    const exported = value as (...args: unknown[]) => unknown;
    return (...args: unknown[]) => {
      if (this.#failure) return NOTHING;
      const hasCaller = this.#depth++ > 0;
      try {
        return exported(...args);
      } catch (error) {
        const cure =
          "The next call starts it afresh. If it keeps happening, memory may be short, or this is a bug to report.";
        this.stop(explain(error, "crashed", (detail) => `The WebAssembly module crashed (${detail}). ${cure}`));
        // Thrown from a callback, it would be an uncaught error in the host's page, and would end a Node process.
        if (hasCaller) throw error;
        return NOTHING;
      } finally {
        this.#depth--;
      }
    };
  }
}

function mismatch(compiled: Compiled, found: string): PeerhintError {
  // It may have been fetched in the midst of an upload.
  compiled.forget();
  return new PeerhintError(
    "version-mismatch",
    `The script is version ${PEERHINT_VERSION} of peerhint, but ${compiled.origin} is from ${found}. ` +
      "Upload all the files of one release together, and clear any cache that holds the old ones.",
  );
}
