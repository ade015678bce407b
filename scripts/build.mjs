// Builds the package into a scratch folder, .build/pkg unless --out names another.
//
//   npm run build                                       the three wasm modules, then the bundles
//   npm run build -- --modules core                     rebuild only these modules
//   npm run build -- --wasm .build/wasm                 bundle wasm that is already built: seconds, and no Rust
//   npm run build -- --wasm .build/wasm --only index    and only these entries of webpack.config.js
import path from "node:path";
import { parseArgs } from "node:util";
import { buildWasm, wasmDir } from "./lib/package.mjs";
import { modules, scratchPackage } from "./lib/project.mjs";
import { setUpPackages } from "./lib/setup.mjs";

try {
  const { values } = parseArgs({
    options: {
      modules: { type: "string", default: modules.join(",") },
      only: { type: "string" },
      out: { type: "string", default: scratchPackage },
      wasm: { type: "string" },
    },
  });
  if (!values.wasm) {
    setUpPackages();
    buildWasm(values.modules.split(","));
  }
  const { bundle } = await import("./lib/bundle.mjs");
  const out = path.resolve(values.out);
  await bundle({ wasm: path.resolve(values.wasm ?? wasmDir), out, only: values.only?.split(",") });
  console.log(`Built ${out}`);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
