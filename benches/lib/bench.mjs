// What a benchmark is given: the command line's choices, and the things that it may ask for, each set up at most once.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { arch, availableParallelism, cpus, tmpdir, totalmem, type } from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { capture } from "../../scripts/lib/programs.mjs";
import { committedPackage, root } from "../../scripts/lib/project.mjs";
import { buildCommand, setUpChromium, setUpPackages } from "../../scripts/lib/setup.mjs";

/** With these a page's clock ticks in 5 microseconds, not 100. */
const ISOLATED = { "cross-origin-opener-policy": "same-origin", "cross-origin-embedder-policy": "require-corp" };

/** npm runs scripts in the checkout, wherever it was called from. */
const resolve = (file) => file && path.resolve(process.env.INIT_CWD ?? ".", file);

export class Bench {
  cores = Math.min(2, availableParallelism());
  /** Of whatever has been used so far. */
  versions = { Node: process.versions.node };
  #made = new Map();
  #cleanUps = [];

  constructor() {
    const text = { type: "string" };
    const options = { only: text, pkg: text, bin: text, quick: { type: "boolean", default: false } };
    const { values, positionals } = parseArgs({ allowPositionals: true, options });
    if (positionals.length > 1) throw new Error("Give at most one file of comments.");
    this.file = resolve(positionals[0]);
    this.only = values.only?.split(",");
    this.quick = values.quick;
    this.pkg = resolve(values.pkg) ?? committedPackage;
    this.bin = resolve(values.bin);
    setUpPackages();
  }

  /** Measures the entries of `all` that --only names, then cleans up. One that fails does not stop the rest. */
  async measure(all, measureOne) {
    const unknown = this.only?.find((name) => !Object.hasOwn(all, name));
    if (unknown !== undefined) {
      throw new Error(`There is no "${unknown}". Choose from: ${Object.keys(all).join(", ")}.`);
    }
    const results = [];
    for (const [name, entry] of Object.entries(all).filter(([name]) => this.only?.includes(name) ?? true)) {
      console.error(`Running ${name}`);
      try {
        results.push({ name, entry, result: await measureOne(entry) });
      } catch (error) {
        console.error(`${name} failed: ${error.message}`);
        results.push({ name, entry });
        process.exitCode = 1;
      }
    }
    for (const cleanUp of this.#cleanUps.reverse()) await cleanUp();
    return results;
  }

  size(full, quick) {
    return this.quick ? quick : full;
  }

  once(key, make) {
    if (!this.#made.has(key)) this.#made.set(key, make());
    return this.#made.get(key);
  }

  /** A path in a folder that goes when the run ends. Pages see the folder as /scratch/. */
  scratch(name = "") {
    const folder = this.once("scratch", () => {
      const made = mkdtempSync(path.join(tmpdir(), "peerhint-bench-"));
      this.#cleanUps.push(() => rmSync(made, { recursive: true }));
      return made;
    });
    return path.join(folder, name);
  }

  /** Runs the command. @returns {{ seconds: number, output: string }} with both of its streams as the output */
  peerhint(...args) {
    const bin = this.once("bin", () => {
      const program = this.bin ?? buildCommand();
      this.versions.peerhint = capture(program, ["--version"]).trim().split(" ").at(-1);
      return program;
    });
    const env = { ...process.env, RAYON_NUM_THREADS: String(this.cores) };
    const start = performance.now();
    const { status, stdout, stderr, error } = spawnSync(bin, args, { env, encoding: "utf8", maxBuffer: Infinity });
    const seconds = (performance.now() - start) / 1000;
    if (status !== 0) throw new Error(`\`peerhint ${args[0]}\` failed: ${error?.message ?? stderr}`);
    return { seconds, output: stdout + stderr };
  }

  /** Calls `work` with a blank page, whose cache is empty, and with its server. */
  async inPage(work, { mounts = {}, launchOptions = {} } = {}) {
    // This needs the packages that may only just have been installed.
    const { launch, serve } = await import("../../tests/browser/support/index.mjs");
    const browser = await this.once(`browser ${JSON.stringify(launchOptions)}`, async () => {
      await setUpChromium();
      const launched = await launch(launchOptions);
      this.#cleanUps.push(() => launched.close());
      this.versions.Chromium = launched.version();
      return launched;
    });
    const own = { "/pkg/": this.pkg, "/bench/": path.join(root, "benches/page"), "/scratch/": this.scratch() };
    const page = await browser.newPage();
    const server = await serve({ headers: ISOLATED, mounts: { ...own, ...mounts } });
    try {
      await page.goto(server.url);
      return await work(page, server);
    } finally {
      await page.close();
      await server.close();
    }
  }

  /** A software adapter says nothing about speed. @returns {string} `adapter` */
  requireHardware(adapter) {
    if (adapter && !/swiftshader|llvmpipe|software|basic render/i.test(adapter)) return adapter;
    throw new Error(`There is no GPU to time: the adapter is ${adapter ?? "missing"}.`);
  }

  printConditions() {
    const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
    const cores = `${this.cores} of ${availableParallelism()} cores`;
    console.log(`\nComments: ${this.file ? path.basename(this.file) : "corpus/train"}.`);
    console.log(`Hardware: ${cores} of ${cpus()[0]?.model}, ${memory}, ${type()} ${arch()}.`);
    const versions = Object.entries(this.versions).map((entry) => entry.join(" "));
    console.log(`Versions: ${versions.join(", ")}.`);
    if (this.quick) console.log("This was a smoke test: its sizes are too small for the figures to mean anything.");
  }
}
