import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import path from "node:path";
import { root } from "./project.mjs";

/**
 * @param {...string} names
 * @returns {string | undefined} the full path of the first of these programs that is on PATH
 */
export function findProgram(...names) {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const suffix = process.platform === "win32" ? ".exe" : "";
  return names.flatMap((name) => folders.map((folder) => path.join(folder, name + suffix))).find(existsSync);
}

export const findChromium = () =>
  process.env.PEERHINT_CHROMIUM ?? findProgram("chromium", "chromium-browser", "google-chrome", "google-chrome-stable");

export const findFirefox = () => process.env.PEERHINT_FIREFOX ?? findProgram("firefox-esr", "firefox");

/**
 * Runs a program in the checkout, showing its output, and throws if it fails.
 *
 * @param {string} program
 * @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 * @returns {string} what it printed, if `stdio` pipes that
 */
export function run(program, args, options = {}) {
  const result = spawnSync(program, args, {
    cwd: root,
    stdio: "inherit",
    encoding: "utf8",
    maxBuffer: Infinity,
    ...options,
  });
  if (result.error) throw new Error(`Could not run ${program}: ${result.error.message}`);
  if (result.status !== 0) {
    const command = [path.basename(program), ...args].join(" ");
    const output = [result.stdout, result.stderr].filter(Boolean).join("\n");
    throw new Error(`\`${command}\` failed (${result.signal ?? `exit status ${result.status}`}).\n${output}`.trim());
  }
  return result.stdout;
}

/** Like `run`, but returns the output and shows it only in an error. */
export const capture = (program, args, options = {}) => run(program, args, { stdio: "pipe", ...options });

/**
 * Asks a program that may be missing or may fail.
 *
 * @returns {string | undefined} its output, if it succeeded
 */
export function ask(program, args) {
  const { status, stdout } = spawnSync(program, args, { cwd: root, encoding: "utf8" });
  return status === 0 ? stdout.trim() : undefined;
}

/** Runs a command that an npm dependency provides. */
export const runTool = (name, args, options) => run(path.join(root, "node_modules", ".bin", name), args, options);
