import { transform } from "esbuild";

/**
 * A webpack loader that turns wasm-bindgen's module, which holds one wasm instance for ever, into a function that
 * returns a fresh copy of it. An instance can then be replaced after a trap, and its memory goes when it is dropped.
 *
 * wasm-bindgen's own `--experimental-reset-state-function` does not serve: it instantiates synchronously, which
 * Chromium forbids on the main thread for modules over 8 MB, as the WebGPU module is.
 *
 * @this {import("webpack").LoaderContext<{ withReport: boolean }>}
 * @param {string} source
 * @returns {Promise<string>}
 */
export default async function glueLoader(source) {
  // Unexported, the report's entry point is dropped, and students do not download it.
  const used = this.getOptions().withReport ? source : source.replace("export function report(", "function report(");
  // `wasm` is where the glue keeps the instance's exports. www/lib/instance.ts swaps in ones that watch for traps.
  const hooked = `${used}\nexport function replaceExports(exports) { wasm = exports; }`;
  // The loader always hands in a compiled module, so the glue's default URL is never used.
  const { code } = await transform(hooked, { format: "iife", globalName: "glue", define: { "import.meta.url": '""' } });
  return `export default function createGlue() {\n${code}\nreturn glue;\n}`;
}
