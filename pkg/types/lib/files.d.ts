import { type Bytes } from "./download.js";
declare const PACKAGE_FILES: {
    "wasm/core.wasm": () => URL;
    "wasm/full.wasm": () => URL;
    "wasm/webgpu.wasm": () => URL;
    "models/han.phm": () => URL;
    "models/svm.phm": () => URL;
};
export type PackageFile = keyof typeof PACKAGE_FILES;
/** Something to read, and what messages call it. */
export interface Source {
    name: string;
    read(): Promise<Bytes>;
}
/** Hands in the package's files as bytes, for a page that carries them and cannot fetch. Call it before `load`. */
export declare function embedFiles(files: Partial<Record<PackageFile, Bytes>>): void;
export declare function packageFile(file: PackageFile, base: URL | undefined): Source;
export declare function fromBytes(name: string, bytes: Bytes): Source;
export declare function fromUrl(url: URL): Source;
/** Resolves an address as `fetch` would, or in Node as a path. */
export declare function resolveUrl(address: string | URL): URL;
export {};
