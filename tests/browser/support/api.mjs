// Places to call the JavaScript API from. `run(script, arg)` calls `script(api, arg)` there and gives back its result,
// where `api` holds the package's exports and those of probes.mjs. A script cannot see the test's variables.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import path from "node:path";
import { after, before } from "node:test";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { launch, newPage } from "./browser.mjs";
import { pkg, root } from "./paths.mjs";
import { serve } from "./server.mjs";

const support = path.join(root, "tests", "browser", "support");

const source = (index, probes, script, arg) =>
  `Promise.all([import(${JSON.stringify(index)}), import(${JSON.stringify(probes)})])
    .then((modules) => (${script})(Object.assign({}, ...modules), ${JSON.stringify(arg)}))`;

/**
 * Starts Chromium for the enclosing suite or file.
 *
 * @param {Parameters<typeof launch>[0]} [options]
 * @returns a function that opens a fresh page on a fresh server, which takes the options of `serve`
 */
export function useChromium(options) {
  let browser;
  before(async () => (browser = await launch(options)));
  after(() => browser?.close());

  return async function open(t, serverOptions = {}) {
    const server = await serve({ ...serverOptions, mounts: { "/support/": support, ...serverOptions.mounts } });
    t.after(() => server.close());
    const { page, messages, errors } = await newPage(t, browser);
    await page.goto(server.url);
    const call = (script, arg) => source(`${server.url}/pkg/index.js`, `${server.url}/support/probes.mjs`, script, arg);

    async function evaluate(target, script, arg) {
      const result = await target.evaluate(call(script, arg));
      assert.deepEqual(errors, [], "the page had an uncaught error");
      return result;
    }
    async function runInWorker(script, arg) {
      server.routes["/worker.js"] = "";
      const [worker] = await Promise.all([
        page.waitForEvent("worker"),
        page.evaluate(() => void (globalThis.worker = new Worker("/worker.js", { type: "module" }))),
      ]);
      return evaluate(worker, script, arg);
    }
    return { page, server, messages, run: (script, arg) => evaluate(page, script, arg), runInWorker };
  };
}

/** Runs in a new Node process, which must then end by itself. */
export async function runInNode(script, arg, { folder = pkg, cwd } = {}) {
  const [index, probes] = [path.join(folder, "index.js"), path.join(support, "probes.mjs")].map((file) =>
    pathToFileURL(file),
  );
  const node = promisify(execFile)(process.execPath, ["--input-type=module"], { cwd, maxBuffer: Infinity });
  node.child.stdin.end(`console.log(JSON.stringify(await ${source(index, probes, script, arg)}))`);
  const { stdout, stderr } = await node;
  assert.equal(stderr, "");
  return JSON.parse(stdout);
}

/** Checks what `failure` reported: our error class, its code, and a message that matches every pattern. */
export function assertFailure(error, code, ...patterns) {
  assert.deepEqual([error.name, error.code], ["PeerhintError", code], error.message);
  for (const pattern of patterns) assert.match(error.message, pattern);
}

/** The most by which engines may differ. */
const TOLERANCE = 0.001;

export function assertClose(actual, expected, what = "probabilities") {
  assert.equal(actual.length, expected.length, what);
  for (const [index, value] of actual.entries()) {
    assert.ok(
      Math.abs(value - expected[index]) <= TOLERANCE,
      `${what}, item ${index}: ${value} against ${expected[index]}`,
    );
  }
}
