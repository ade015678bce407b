// Finds each tool, or installs it in the checkout or the cache folder. Nothing here needs root or an npm package.
import { existsSync, readFileSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { ask, findChromium, findProgram, run, runTool } from "./programs.mjs";
import { cache, root } from "./project.mjs";

export const WASM_TARGET = "wasm32-unknown-unknown";

export const targetDir = path.resolve(root, process.env.CARGO_TARGET_DIR ?? path.join(cache, "target"));

export function setUpPackages() {
  if (ask("npm", ["ls", "--include=dev"]) === undefined) run("npm", ["ci", "--include=dev"]);
}

/** Sets this process's environment for cargo, and adds the wasm target. */
export function setUpRust() {
  process.env.CARGO_TARGET_DIR = targetDir;
  // Panic messages hold source paths, which would put the builder's folders in the published wasm.
  const cargoHome = process.env.CARGO_HOME ?? path.join(homedir(), ".cargo");
  process.env.CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS = [`${cargoHome}=cargo`, `${homedir()}=home`]
    .filter((mapping) => !/\s/.test(mapping)) // cargo splits this variable at white space
    .map((mapping) => `--remap-path-prefix=${mapping}`)
    .join(" ");
  // Either would replace those flags, and the one in .cargo/config.toml that turns SIMD on.
  delete process.env.RUSTFLAGS;
  delete process.env.CARGO_ENCODED_RUSTFLAGS;

  if (hasWasmTarget()) return;
  if (!findProgram("rustup")) throw new Error(`Rust's ${WASM_TARGET} target is missing. Install rustup (https://rustup.rs).`);
  run("rustup", ["target", "add", WASM_TARGET]);
}

/** Built as the tests build it: `cargo build` leaves out dev-dependencies' features, and so would compile it all again. */
export function buildCommand() {
  setUpRust();
  run("cargo", ["test", "--release", "--no-run", "--quiet"]);
  return path.join(targetDir, "release", "peerhint");
}

function createCondaEnvironment(prefix, packages) {
  rmSync(prefix, { recursive: true, force: true });
  const channel = ["--override-channels", "--channel", "conda-forge"];
  run("micromamba", ["create", "--yes", "--quiet", "--prefix", prefix, ...channel, ...packages]);
}

function hasWasmTarget() {
  const libraries = ask("rustc", ["--print", "target-libdir", "--target", WASM_TARGET]);
  return libraries !== undefined && existsSync(libraries);
}

/** @param {"clippy" | "rustfmt"} component */
export function setUpRustComponent(component) {
  setUpRust();
  const command = component === "rustfmt" ? "fmt" : component;
  if (ask("cargo", [command, "--version"]) === undefined) run("rustup", ["component", "add", component]);
}

/** @returns {string} the wasm-bindgen command, which must be the same version as the crate */
export function setUpWasmBindgen() {
  const [, version] = /name = "wasm-bindgen"\s+version = "(.+)"/.exec(
    readFileSync(path.join(root, "Cargo.lock"), "utf8"),
  );
  const prefix = path.join(cache, `wasm-bindgen-${version}`);
  const cached = path.join(prefix, "bin", "wasm-bindgen");
  const found = [cached, "wasm-bindgen"].find((program) => ask(program, ["--version"]) === `wasm-bindgen ${version}`);
  if (found) return found;

  // Optimising the tool would take minutes, to save seconds.
  const env = { ...process.env, CARGO_PROFILE_RELEASE_OPT_LEVEL: "0" };
  delete env.CARGO_TARGET_DIR;
  run(
    "cargo",
    ["install", "wasm-bindgen-cli", "--version", version, "--locked", "--bin", "wasm-bindgen", "--root", prefix],
    { env },
  );
  return cached;
}

/** Leaves Chromium on PATH or in PEERHINT_CHROMIUM. */
export async function setUpChromium() {
  if (findChromium()) return;
  process.env.PLAYWRIGHT_BROWSERS_PATH ??= path.join(cache, "browsers");
  try {
    runTool("playwright-core", ["install", "--no-shell", "chromium"]);
  } catch (cause) {
    const cure =
      "Install it (on Debian, `apt-get install chromium`), or set PEERHINT_CHROMIUM to a Chrome or Chromium program.";
    throw new Error(`Chromium is not on PATH and could not be downloaded. ${cure}`, { cause });
  }
  const { chromium } = await import("playwright-core");
  process.env.PEERHINT_CHROMIUM = chromium.executablePath();
}

/**
 * Installs Python packages in a virtual environment of their own.
 *
 * @param {string} name  of the environment's folder
 * @param {Record<string, string>} versions  by package
 * @returns {string} the environment's Python
 */
export function setUpPythonPackages(name, versions) {
  const prefix = path.join(cache, name);
  const python = path.join(prefix, "bin", "python");
  if (!hasPythonPackages(python, versions)) {
    if (!findProgram("python3")) throw new Error(`${name} needs Python 3, which is not on PATH.`);
    run("python3", ["-m", "venv", prefix]);
    installWithPip(python, versions);
  }
  return python;
}

export const setUpPythonPackage = (name, version) => setUpPythonPackages(`${name}-${version}`, { [name]: version });

/**
 * Installs PyTorch's CPU build from conda-forge. On Linux, PyPI's build brings gigabytes of CUDA with it.
 *
 * @param {Record<string, string>} versions  of `torch`, and of the packages to go with it
 * @returns {string} the environment's Python
 */
export function setUpPyTorch(versions) {
  const { torch, ...others } = versions;
  const prefix = path.join(cache, `pytorch-${torch}`);
  const python = path.join(prefix, "bin", "python");
  if (!hasPythonPackages(python, versions)) {
    if (!findProgram("micromamba")) {
      const names = Object.keys(versions).join(", ");
      throw new Error(`Install micromamba, or set PEERHINT_PYTHON to a Python that has ${names}.`);
    }
    createCondaEnvironment(prefix, ["python=3.13", "pip", `pytorch-cpu=${torch}`]);
    installWithPip(python, others);
  }
  return python;
}

function installWithPip(python, versions) {
  const pins = Object.entries(versions).map((pin) => pin.join("=="));
  run(python, ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", ...pins]);
}

function hasPythonPackages(python, versions) {
  const script = "import sys, importlib.metadata as m; print(*map(m.version, sys.argv[1:]))";
  return ask(python, ["-c", script, ...Object.keys(versions)]) === Object.values(versions).join(" ");
}
