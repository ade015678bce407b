import type { ModuleName } from "./bindings.js";
import { explain, PeerhintError } from "./errors.js";
import { packageFile, type Source } from "./files.js";

export interface Compiled {
  name: ModuleName;
  module: WebAssembly.Module;
  /** Where it came from, for messages. */
  origin: string;
  /** Makes the next `compile` download it again. */
  forget(): void;
}

/** The magic number and version: alone, the smallest valid module. */
const EMPTY_MODULE = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
/** A module that declares the type `() -> v128`. */
const SIMD_MODULE = [...EMPTY_MODULE, 1, 5, 1, 0x60, 0, 1, 0x7b];

const compiled = new Map<string, Promise<WebAssembly.Module>>();

/** Downloads and compiles a module, once however many detectors use it. A failure is tried again by the next caller. */
export async function compile(name: ModuleName, base: URL | undefined): Promise<Compiled> {
  if (typeof WebAssembly === "undefined") {
    throw new PeerhintError(
      "wasm-blocked",
      "WebAssembly is switched off in this browser, as it is in lockdown modes. Allow it for this site, or use another browser.",
    );
  }
  const source = packageFile(`wasm/${name}.wasm`, base);
  // Files that a bundler has inlined all go by the same name.
  const key = `${name} ${source.name}`;
  let pending = compiled.get(key);
  if (!pending) compiled.set(key, (pending = compileSource(source)));
  const forget = () => void compiled.delete(key);
  try {
    return { name, module: await pending, origin: source.name, forget };
  } catch (error) {
    forget();
    throw error;
  }
}

async function compileSource(source: Source): Promise<WebAssembly.Module> {
  const bytes = await source.read();
  try {
    return await WebAssembly.compile(bytes);
  } catch (error) {
    throw await diagnose(source, error);
  }
}

/** Browsers word these failures differently, so the cause is found by trying modules that are known to be sound. */
async function diagnose(source: Source, error: unknown): Promise<PeerhintError> {
  const [plain, simd] = await Promise.allSettled([
    WebAssembly.compile(new Uint8Array(EMPTY_MODULE)),
    WebAssembly.compile(new Uint8Array(SIMD_MODULE)),
  ]);
  if (plain.status === "rejected") {
    const cure = "Add 'wasm-unsafe-eval' to its script-src.";
    return explain(error, "wasm-blocked", () => `This page's Content-Security-Policy forbids WebAssembly. ${cure}`);
  }
  if (simd.status === "rejected") {
    const cure = "Update the browser. If it is up to date, the processor is too old: use another device.";
    return explain(error, "no-simd", () => `This browser cannot run WebAssembly SIMD. ${cure}`);
  }
  const cure = "It may be cut short, or changed by an upload in text mode. Upload it again.";
  return explain(
    error,
    "bad-wasm",
    (detail) => `${source.name} is not a valid WebAssembly module (${detail}). ${cure}`,
  );
}
