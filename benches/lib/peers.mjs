// Installs the peers, gets their models, and runs the ones that are written in Python.
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import path from "node:path";
import { ask, capture, run } from "../../scripts/lib/programs.mjs";
import { cache, root } from "../../scripts/lib/project.mjs";
import { setUpPythonPackages, setUpPyTorch } from "../../scripts/lib/setup.mjs";

const HUB = process.env.HF_ENDPOINT ?? "https://huggingface.co";
const benches = path.join(root, "benches");

/** PyTorch has an environment to itself, so that only its rows need micromamba. */
const PYTHONS = {
  scoring: () =>
    setUpPythonPackages("bench-python", {
      numpy: "2.4.6",
      onnx: "1.24.0",
      onnxruntime: "1.32.0",
      pandas: "3.1.2",
      "scikit-learn": "1.9.1",
      scipy: "1.17.1",
    }),
  training: () => setUpPyTorch({ torch: "2.14.1", transformers: "5.27.1" }),
};

/**
 * Runs a script of benches/peers/.
 *
 * @param {keyof typeof PYTHONS} environment
 * @returns {string} what it printed
 */
export function python(environment, script, args) {
  const program = process.env.PEERHINT_PYTHON ?? PYTHONS[environment]();
  return capture(program, ["-B", path.join(benches, "peers", script), ...args]);
}

/**
 * Runs a peer that times itself, so that starting Python and its imports are not counted.
 *
 * @returns {{ seconds: number, setup: string }}  `setup` says in words how the peer ran
 */
export function timePython(bench, environment, script, job) {
  const { versions, ...result } = JSON.parse(python(environment, script, [JSON.stringify(job)]));
  Object.assign(bench.versions, versions);
  return result;
}

/** @returns {Promise<Record<string, string>>} the folders that the browser's peers load from, by URL */
export async function setUpBrowserPeers(bench) {
  // Their install scripts fetch native libraries, which a browser has no use for.
  if (ask("npm", ["ls", "--prefix", benches]) === undefined) run("npm", ["ci", "--ignore-scripts"], { cwd: benches });
  Object.assign(bench.versions, JSON.parse(readFileSync(path.join(benches, "package.json"), "utf8")).dependencies);

  const models = path.join(cache, "bench-models");
  const files = ["config.json", "tokenizer.json", "tokenizer_config.json", "onnx/model_quantized.onnx"];
  await downloadModel("Xenova/all-MiniLM-L6-v2", files, models);
  python("scoring", "han_onnx.py", [path.join(models, "han.onnx")]);
  return { "/peers/": path.join(benches, "node_modules"), "/models/": models };
}

/** @returns {Promise<string>} the folder of the encoder to fine-tune, where `peerhint train` keeps it too */
export function setUpEncoder() {
  const files = ["config.json", "tokenizer.json", "model.safetensors"];
  return downloadModel("sentence-transformers/all-MiniLM-L6-v2", files, path.join(cache, "hub"));
}

async function downloadModel(name, files, parent) {
  for (const file of files) await download(`${HUB}/${name}/resolve/main/${file}`, path.join(parent, name, file));
  return path.join(parent, name);
}

async function download(url, file) {
  if (existsSync(file)) return;
  console.error(`Downloading ${url}`);
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} returned HTTP status ${response.status}.`);
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(`${file}.part`, await response.bytes());
  renameSync(`${file}.part`, file);
}
