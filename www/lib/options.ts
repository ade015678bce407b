import { PeerhintError, typeName } from "./errors.js";
import { fromBytes, fromUrl, packageFile, resolveUrl, type Source } from "./files.js";
import type { Engine } from "./types.js";

/** The options of `load`, checked. */
export interface Settings {
  model: Source;
  engine: Engine | "auto";
  base: URL | undefined;
}

export function checkOptions(options: unknown): Settings {
  if (typeof options !== "object" || options === null) {
    throw badOption(`load() takes an object, such as { model: "svm" }, but got ${typeName(options)}.`);
  }
  const { model, engine, base } = options as Record<string, unknown>;
  const folder = base == null ? undefined : checkBase(base);
  return { model: checkModel(model ?? "han", folder), engine: checkEngine(engine ?? "auto"), base: folder };
}

function checkEngine(engine: unknown): Settings["engine"] {
  if (engine === "auto" || engine === "cpu" || engine === "webgpu") return engine;
  const given = typeof engine === "string" ? `"${engine}"` : `(${typeName(engine)})`;
  throw badOption(`Unknown engine ${given}. Use "auto", "cpu" or "webgpu".`);
}

function checkBase(base: unknown): URL {
  if (typeof base !== "string" && !(base instanceof URL)) {
    throw badOption(`base must be the URL of the folder that holds peerhint's files, but is ${typeName(base)}.`);
  }
  const folder = resolveUrl(base);
  if (!folder.pathname.endsWith("/")) folder.pathname += "/";
  return folder;
}

function checkModel(model: unknown, base: URL | undefined): Source {
  if (model === "han" || model === "svm") return packageFile(`models/${model}.phm`, base);
  if (model instanceof URL || (typeof model === "string" && /[./\\:]/.test(model))) return fromUrl(resolveUrl(model));

  // The bytes are copied, as they are opened again after a crash and the caller may have changed them by then.
  const view = model instanceof ArrayBuffer ? new Uint8Array(model) : model;
  if (ArrayBuffer.isView(view)) {
    return fromBytes("the given bytes", new Uint8Array(view.buffer, view.byteOffset, view.byteLength).slice());
  }
  const given = typeof model === "string" ? `"${model}"` : `(${typeName(model)})`;
  throw badOption(`Unknown model ${given}. Use "han", "svm", or the URL or bytes of a .phm file.`);
}

function badOption(message: string): PeerhintError {
  return new PeerhintError("bad-option", message);
}
