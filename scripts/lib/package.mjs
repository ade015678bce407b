import { rmSync } from "node:fs";
import path from "node:path";
import { run, runTool } from "./programs.mjs";
import { modules, root } from "./project.mjs";
import { setUpPackages, setUpRust, setUpWasmBindgen, targetDir, WASM_TARGET } from "./setup.mjs";

/** Where wasm-bindgen's output goes. */
export const wasmDir = path.join(root, ".build", "wasm");

/**
 * Under half of LLVM's threshold for optimised code: it runs as fast, and a browser has a third less to compile first.
 * Most of the WebGPU module is built for size, with a threshold that is lower still.
 */
const inlining = (name) => (name === "webgpu" ? [] : ["-Cllvm-args=-inline-threshold=120"]);

/** @param {string} name  one of `modules` */
export const cargoFlags = (name) => [
  "--lib",
  "--no-default-features",
  "--features",
  name,
  "--profile",
  "wasm",
  "--target",
  WASM_TARGET,
];

/** @param {string[]} names */
export function buildWasm(names) {
  setUpRust();
  const wasmBindgen = setUpWasmBindgen();
  for (const name of names) {
    // The crate type is given here because a cdylib in Cargo.toml would silently cost the library its LTO.
    run("cargo", ["rustc", "--crate-type", "cdylib", ...cargoFlags(name), "--", ...inlining(name)]);
    const output = ["--target", "web", "--no-typescript", "--out-dir", wasmDir, "--out-name", name];
    const input = path.join(targetDir, WASM_TARGET, "wasm", "peerhint.wasm");
    run(wasmBindgen, [...output, "--remove-name-section", "--remove-producers-section", input]);
  }
}

/**
 * Builds the whole package, with its types, in place of what `out` holds.
 *
 * @param {string} out
 */
export async function buildPackage(out) {
  setUpPackages();
  buildWasm(modules);
  // Imported late: webpack may only just have been installed.
  const { bundle } = await import("./bundle.mjs");
  rmSync(out, { recursive: true, force: true });
  await bundle({ wasm: wasmDir, out });
  runTool("tsc", ["--project", "tsconfig.types.json", "--outDir", path.join(out, "types")]);
}
