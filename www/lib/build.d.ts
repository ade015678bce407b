// What webpack.config.js provides.

/** The version in package.json. */
declare const PEERHINT_VERSION: string;

/** wasm-bindgen's JavaScript for one module, wrapped by scripts/lib/glue-loader.mjs. Each call makes an unshared copy. */
declare module "wasm-glue/*" {
  export default function createGlue(): unknown;
}

declare module "*.css" {
  const text: string;
  export default text;
}
