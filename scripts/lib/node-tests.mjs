import { globSync } from "node:fs";
import { run } from "./programs.mjs";
import { root } from "./project.mjs";

/** A hung browser must fail the run, not stall it. */
const TIMEOUT_MS = 20 * 60 * 1000;

/** @param {string} folder  relative to the checkout */
export function testFilesIn(folder) {
  return globSync(`${folder}/**/*.test.mjs`, { cwd: root }).sort();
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
