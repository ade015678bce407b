import { existsSync } from "node:fs";
import path from "node:path";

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
