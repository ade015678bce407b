import { type Bytes, download, shown } from "./download.js";
import { explain } from "./errors.js";
import { node } from "./node.js";

// Each is spelt out, since users' bundlers copy only the files that they see named in exactly this form.
const PACKAGE_FILES = {
  "wasm/core.wasm": () => new URL("./wasm/core.wasm", import.meta.url),
  "wasm/full.wasm": () => new URL("./wasm/full.wasm", import.meta.url),
  "wasm/webgpu.wasm": () => new URL("./wasm/webgpu.wasm", import.meta.url),
  "models/han.phm": () => new URL("./models/han.phm", import.meta.url),
  "models/svm.phm": () => new URL("./models/svm.phm", import.meta.url),
};

export type PackageFile = keyof typeof PACKAGE_FILES;

/** Something to read, and what messages call it. */
export interface Source {
  name: string;
  read(): Promise<Bytes>;
}

const embedded: Partial<Record<PackageFile, Bytes>> = {};

/** Hands in the package's files as bytes, for a page that carries them and cannot fetch. Call it before `load`. */
export function embedFiles(files: Partial<Record<PackageFile, Bytes>>): void {
  Object.assign(embedded, files);
}

export function packageFile(file: PackageFile, base: URL | undefined): Source {
  const bytes = embedded[file];
  if (bytes) return fromBytes(file, bytes);
  return fromUrl(base ? new URL(file, base) : PACKAGE_FILES[file]());
}

export function fromBytes(name: string, bytes: Bytes): Source {
  return { name, read: () => Promise.resolve(bytes) };
}

export function fromUrl(url: URL): Source {
  return { name: shown(url), read: () => download(url) };
}

/** Resolves an address as `fetch` would, or in Node as a path. */
export function resolveUrl(address: string | URL): URL {
  // A scheme has two letters or more; "C:" starts a Windows path.
  if (node && typeof address === "string" && !/^[a-z][a-z\d+.-]+:/i.test(address)) {
    return node.getBuiltinModule("node:url").pathToFileURL(address);
  }
  const scope = globalThis as Partial<Pick<Window, "document" | "location">>;
  try {
    return new URL(address, scope.document?.baseURI ?? scope.location?.href);
  } catch (error) {
    throw explain(
      error,
      "bad-option",
      () => `"${String(address)}" is not a URL that works here. Give an absolute URL.`,
    );
  }
}
