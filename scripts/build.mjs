// Builds the package into a scratch folder.
//
//   node scripts/build.mjs --wasm DIR [--out DIR] [--only index,peerhint]
import path from "node:path";
import { parseArgs } from "node:util";
import { bundle } from "./lib/bundle.mjs";
import { scratchPackage } from "./lib/project.mjs";

const { values } = parseArgs({
  options: { wasm: { type: "string" }, out: { type: "string", default: scratchPackage }, only: { type: "string" } },
});
await bundle({ wasm: path.resolve(values.wasm), out: path.resolve(values.out), only: values.only?.split(",") });
