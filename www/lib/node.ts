// Node's modules are asked for at run time: an `import` of them would trouble every bundler that builds for a browser.

interface NodeProcess {
  getBuiltinModule(name: "node:fs/promises"): { readFile(file: URL): Promise<Uint8Array<ArrayBuffer>> };
  getBuiltinModule(name: "node:url"): { pathToFileURL(path: string): URL };
}

const { process } = globalThis as { process?: Partial<NodeProcess> };

/** Undefined in browsers, including pages whose own code has defined a stand-in for `process`. */
export const node = process?.getBuiltinModule ? (process as NodeProcess) : undefined;
