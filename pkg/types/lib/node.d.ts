interface NodeProcess {
    getBuiltinModule(name: "node:fs/promises"): {
        readFile(file: URL): Promise<Uint8Array<ArrayBuffer>>;
    };
    getBuiltinModule(name: "node:url"): {
        pathToFileURL(path: string): URL;
    };
}
/** Undefined in browsers, including pages whose own code has defined a stand-in for `process`. */
export declare const node: NodeProcess | undefined;
export {};
