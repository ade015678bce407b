import { readdirSync } from "node:fs";
import path from "node:path";
import { run } from "./programs.mjs";
import { root } from "./project.mjs";

/** A hung browser must fail the run, not stall it. Node 20 applies this to each file as a whole. */
const TIMEOUT_MS = 20 * 60 * 1000;

/** @param {string} folder  relative to the checkout */
export function testFilesIn(folder) {
  const names = readdirSync(path.join(root, folder), { recursive: true });
  return names
    .filter((name) => name.endsWith(".test.mjs"))
    .map((name) => path.join(folder, name))
    .sort();
}

/** Files run one at a time, as each starts a browser. */
export function runNodeTests(files, timeout = TIMEOUT_MS) {
  run(process.execPath, [
    "--test",
    "--test-concurrency=1",
    `--test-timeout=${timeout}`,
    "--test-reporter=spec",
    ...files,
  ]);
}
