// Serves files with Node alone, because `npm start` has to work before anything is installed.
import { readFile } from "node:fs/promises";
import path from "node:path";

const TYPES = {
  ".css": "text/css; charset=utf-8",
  ".csv": "text/csv; charset=utf-8",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".json": "application/json",
  ".mjs": "text/javascript; charset=utf-8",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
  ".webmanifest": "application/manifest+json",
};

/** @param {string} name  a file name or URL path */
export function contentType(name) {
  return TYPES[name.endsWith("/") ? ".html" : path.extname(name)] ?? "application/octet-stream";
}

/**
 * Reads the file that a URL path names under a folder.
 *
 * @param {string} folder
 * @param {string} urlPath
 * @returns {Promise<Buffer | undefined>} undefined when the folder holds no such file
 */
export async function readUnder(folder, urlPath) {
  try {
    const file = path.join(folder, decodeURIComponent(urlPath), urlPath.endsWith("/") ? "index.html" : "");
    return path.relative(folder, file).split(path.sep)[0] === ".." ? undefined : await readFile(file);
  } catch (error) {
    const noSuchFile = ["ENOENT", "ENOTDIR", "EISDIR", "ENAMETOOLONG", "ERR_INVALID_ARG_VALUE"].includes(error.code);
    if (noSuchFile || error instanceof URIError) return undefined;
    throw error;
  }
}
