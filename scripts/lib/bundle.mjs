import { promisify } from "node:util";
import webpack from "webpack";
import configure from "../../webpack.config.js";

/**
 * Bundles www/, the wasm and the models into a folder. Types are stripped, not checked.
 *
 * @param {{ wasm: string, out: string, only?: string[] }} options  `only` names entries of webpack.config.js
 */
export async function bundle({ wasm, out, only }) {
  const all = configure({ wasm, out });
  const names = all.map(({ name }) => name);
  const unknown = only?.find((name) => !names.includes(name));
  if (unknown) throw new Error(`There is no entry "${unknown}". The entries are ${names.join(", ")}.`);

  const stats = await promisify(webpack)(all.filter(({ name }) => only?.includes(name) ?? true));
  if (stats.hasErrors() || stats.hasWarnings()) console.error(stats.toString("errors-warnings"));
  if (stats.hasErrors()) throw new Error("webpack failed.");
}
