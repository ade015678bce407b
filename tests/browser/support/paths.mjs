import path from "node:path";
import { root, scratchPackage } from "../../../scripts/lib/project.mjs";

export { root };

/** The built package under test: index.js, widget.js, peerhint.js, wasm/{core,full,webgpu}.wasm and models/*.phm. */
export const pkg = path.resolve(process.env.PEERHINT_PKG ?? scratchPackage);

export const fixtures = path.join(root, "tests", "fixtures");
