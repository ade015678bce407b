import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";

export const root = path.resolve(import.meta.dirname, "../..");

/** Tools and cargo's output live outside the checkout, so that a clean checkout reuses them. */
export const cache = path.resolve(process.env.PEERHINT_CACHE ?? path.join(homedir(), ".cache", "peerhint"));

/** The package that `npm run build` makes and the tests use. Only a release writes to pkg/. */
export const scratchPackage = path.join(root, ".build", "pkg");

export const committedPackage = path.join(root, "pkg");

/** The wasm modules, each named for its cargo feature. */
export const modules = ["core", "full", "webgpu"];

/** @type {string} */
export const version = JSON.parse(readFileSync(path.join(root, "package.json"), "utf8")).version;
