// pkg/ is committed, so it records what it was built from. A different hash means that it is out of date.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { root, version } from "./project.mjs";

const INPUTS = [
  ".cargo",
  "Cargo.lock",
  "Cargo.toml",
  "examples/class-export.csv",
  "models",
  "package-lock.json",
  "package.json",
  "scripts/lib/bundle.mjs",
  "scripts/lib/glue-loader.mjs",
  "scripts/lib/package.mjs",
  "src",
  "tsconfig.json",
  "tsconfig.types.json",
  "webpack.config.js",
  "www",
];

const recordIn = (folder) => path.join(folder, "build.json");

/** Hidden files in a folder are an editor's or the system's. */
function filesAt(name) {
  if (!statSync(path.join(root, name)).isDirectory()) return [name];
  const entries = readdirSync(path.join(root, name)).filter((entry) => !entry.startsWith("."));
  return entries.sort().flatMap((entry) => filesAt(`${name}/${entry}`));
}

export function hashInputs() {
  const hash = createHash("sha256");
  for (const name of INPUTS.flatMap(filesAt)) {
    const bytes = readFileSync(path.join(root, name));
    hash.update(`${name}\0${bytes.length}\0`).update(bytes);
  }
  return hash.digest("hex");
}

export function recordInputs(folder, inputs) {
  writeFileSync(recordIn(folder), `${JSON.stringify({ version, inputs }, null, 2)}\n`);
}

export function checkInputs(folder) {
  const recorded = existsSync(recordIn(folder)) ? JSON.parse(readFileSync(recordIn(folder), "utf8")).inputs : undefined;
  if (recorded !== hashInputs()) throw new Error("pkg/ was not built from these sources. Run `npm run release`.");
}
