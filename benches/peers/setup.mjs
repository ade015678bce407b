import { existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import path from "node:path";
import { ask, run } from "../../scripts/lib/programs.mjs";
import { cache, root } from "../../scripts/lib/project.mjs";
import { setUpPythonPackage } from "../../scripts/lib/setup.mjs";

const HUB = process.env.HF_ENDPOINT ?? "https://huggingface.co";
const MINILM = "Xenova/all-MiniLM-L6-v2";
const MINILM_FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "onnx/model_quantized.onnx"];
const ONNX_VERSION = "1.24.0";

/** Installs the peers and gets their models. Returns the two folders to serve. */
export async function setUpPeers() {
  const benches = path.join(root, "benches");
  // Their install scripts fetch native libraries, which a browser has no use for.
  if (ask("npm", ["ls", "--prefix", benches]) === undefined) run("npm", ["ci", "--ignore-scripts"], { cwd: benches });

  const models = path.join(cache, "bench-models");
  for (const name of MINILM_FILES)
    await download(`${HUB}/${MINILM}/resolve/main/${name}`, path.join(models, MINILM, name));
  run(setUpPythonPackage("onnx", ONNX_VERSION), ["benches/peers/han_onnx.py", path.join(models, "han.onnx")]);
  return { packages: path.join(benches, "node_modules"), models };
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
