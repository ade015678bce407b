// Runs every check, setting up whatever is missing.
//
//   npm test                                     all the steps
//   npm test -- types eslint                     some of them
//   npm test -- tests/browser/api.test.mjs       the browser step, on these files only
import { existsSync } from "node:fs";
import { runNodeTests, testFilesIn } from "./lib/node-tests.mjs";
import { buildPackage, cargoFlags } from "./lib/package.mjs";
import { run, runTool } from "./lib/programs.mjs";
import { modules, scratchPackage } from "./lib/project.mjs";
import {
  buildCommand,
  setUpChromium,
  setUpPackages,
  setUpPythonPackage,
  setUpRust,
  setUpRustComponent,
} from "./lib/setup.mjs";
import { runSteps } from "./lib/steps.mjs";

const RUFF_VERSION = "0.17.8";

const args = process.argv.slice(2);
const files = args.filter((arg) => arg.endsWith(".mjs"));
const names = args.map((arg) => (files.includes(arg) ? "browser" : arg));

const steps = {
  types() {
    setUpPackages();
    runTool("tsc", []);
  },
  eslint() {
    setUpPackages();
    runTool("eslint", ["--max-warnings=0"]);
  },
  ruff() {
    const python = setUpPythonPackage("ruff", RUFF_VERSION);
    run(python, ["-m", "ruff", "check", "--no-cache"]);
  },
  fmt() {
    setUpRustComponent("rustfmt");
    run("cargo", ["fmt", "--check"]);
  },
  clippy() {
    setUpRustComponent("clippy");
    run("cargo", ["clippy", "--release", "--all-targets", "--", "-D", "warnings"]);
  },
  "clippy-wasm"() {
    setUpRustComponent("clippy");
    for (const name of modules) run("cargo", ["clippy", ...cargoFlags(name), "--", "-D", "warnings"]);
  },
  rust() {
    setUpRust();
    run("cargo", ["test", "--release"]);
  },
  gpu() {
    if (!process.env.PEERHINT_GPU) return console.log("Skipped. Set PEERHINT_GPU=1 where there is a GPU driver.");
    setUpRustComponent("clippy");
    run("cargo", ["clippy", "--release", "--all-targets", "--features", "gpu", "--", "-D", "warnings"]);
    run("cargo", ["test", "--release", "--features", "gpu", "--lib", "--test", "rust", "--", "ops::", "gpu::"]);
  },
  build: () => buildPackage(scratchPackage),
  async browser() {
    setUpPackages();
    await setUpChromium();
    if (!process.env.PEERHINT_PKG && !existsSync(scratchPackage)) await buildPackage(scratchPackage);
    process.env.PEERHINT_BIN ??= buildCommand();
    runNodeTests(files.length > 0 ? files : testFilesIn("tests/browser"));
  },
};

await runSteps(steps, names, { needs: { browser: "build" } });
