import { existsSync } from "node:fs";
import path from "node:path";
import CopyPlugin from "copy-webpack-plugin";
import webpack from "webpack";
import { hashInputs } from "./scripts/lib/inputs.mjs";
import { modules, root, version } from "./scripts/lib/project.mjs";
import { emitting, filesOfPage, pageFiles, singleFile } from "./www/site/build.mjs";

const www = (file) => path.join(root, "www", file);

const GLUE_LOADER = path.join(root, "scripts/lib/glue-loader.mjs");

/** The site's pages, each a folder of www/ laid out as www/site/build.mjs describes. */
const PAGES = ["demo", "setup", "rubric", "benchmark"];

/** The pages that have a worker.ts. */
const WORKERS = ["report", "rubric"];

/**
 * @param {{ wasm: string, out: string }} folders  wasm-bindgen's output, and where the package goes
 * @returns {import("webpack").Configuration[]}
 */
export default function configure({ wasm, out }) {
  // A module that has not been built is left out, so that work on a page needs only `core`.
  const built = modules.filter((name) => existsSync(path.join(wasm, `${name}.js`)));
  const glue = modules.map((name) => [`wasm-glue/${name}`, built.includes(name) && path.join(wasm, `${name}.js`)]);

  const bundle = (name, entry, { define, output, plugins = [], ...rest }) => ({
    name,
    entry: { [name]: www(entry) },
    context: root,
    mode: "production",
    target: ["web", "es2022"],
    output: { path: out, filename: "[name].js", publicPath: "", ...output },
    resolve: { extensions: [".ts", ".js"], extensionAlias: { ".js": [".ts", ".js"] }, alias: Object.fromEntries(glue) },
    module: {
      // `new URL("./file", import.meta.url)` must reach users as written: it is how their bundlers find our files.
      parser: { javascript: { url: false, importMeta: false } },
      rules: [
        { test: /\.ts$/, loader: "esbuild-loader", options: { target: "es2022", define } },
        { test: /\.js$/, include: wasm, loader: GLUE_LOADER, options: { withReport: name === "report-worker" } },
        { test: /\.css$/, type: "asset/source" },
      ],
    },
    plugins: [new webpack.DefinePlugin({ PEERHINT_VERSION: JSON.stringify(version) }), ...plugins],
    performance: false,
    ...rest,
  });

  /** An ES module, `<name>.js`. */
  const esModule = (name, entry, options = {}) =>
    bundle(name, entry, {
      experiments: { outputModule: true },
      output: { module: true, library: { type: "module" } },
      ...options,
    });

  /** A classic script, `<name>.js`: a plain IIFE, since UMD's `define()` breaks pages that run RequireJS. */
  const script = (name, entry, { plugins = [], ...options } = {}) =>
    bundle(name, entry, {
      define: { "import.meta.url": "PEERHINT_SCRIPT_URL" },
      plugins: [new webpack.ProvidePlugin({ PEERHINT_SCRIPT_URL: [www("lib/script-url.ts"), "scriptUrl"] }), ...plugins],
      ...options,
    });

  const binaries = new CopyPlugin({
    patterns: [
      ...built.map((name) => ({ from: path.join(wasm, `${name}_bg.wasm`), to: `wasm/${name}.wasm` })),
      { from: "models/*.phm", noErrorOnMissing: true },
    ],
  });

  const exampleClass = new CopyPlugin({ patterns: ["examples/class-export.csv"] });

  /** Imports the API from index.js, so that a page that uses both files has one loader. */
  const sharedApi = ({ request }, done) => done(null, request === "../lib/index.js" ? "module ./index.js" : undefined);

  /** What the demo needs to run, by each file's path in the package. */
  const essentials = {
    "wasm/core.wasm": path.join(wasm, "core_bg.wasm"),
    "models/han.phm": path.join(root, "models/han.phm"),
    "models/svm.phm": path.join(root, "models/svm.phm"),
  };

  /** What the service worker holds. The big modules wait until something uses them. */
  const offline = {
    build: hashInputs(),
    precached: [
      ...[...PAGES, "report"].flatMap(filesOfPage),
      ...WORKERS.map((name) => `${name}-worker.js`),
      ...Object.keys(essentials),
    ],
    keptOnUse: ["wasm/full.wasm", "wasm/webgpu.wasm", "class-export.csv"],
  };

  return [
    esModule("index", "lib/index.ts", { plugins: [binaries] }),
    esModule("widget", "widget/index.ts", { externals: sharedApi }),
    script("peerhint", "widget/script.ts"),
    script("report", "report/main.ts", { plugins: [pageFiles("report"), exampleClass] }),
    ...WORKERS.map((name) => esModule(`${name}-worker`, `${name}/worker.ts`)),
    ...PAGES.map((name) => script(name, `${name}/main.ts`, { plugins: [pageFiles(name)] })),
    script("peerhint-demo", "demo/single-file.ts", { plugins: [singleFile("demo", essentials)] }),
    bundle("service-worker", "site/service-worker.ts", {
      // .nojekyll has GitHub Pages serve the folder as it is.
      plugins: [new webpack.DefinePlugin({ SITE: JSON.stringify(offline) }), emitting(() => ({ ".nojekyll": "" }))],
    }),
  ];
}
