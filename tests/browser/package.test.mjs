// The size of the built package, and a smoke test of the committed one.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { committedPackage } from "../../scripts/lib/project.mjs";
import { runInNode, useChromium } from "./support/api.mjs";
import { pkg, root } from "./support/index.mjs";

const open = useChromium({ webgpu: true });

const gzipped = (file) => gzipSync(readFileSync(path.join(pkg, file))).length;

test("a student downloads at most 1 MB gzipped, of which the model is at most 0.6 MB", (t) => {
  const [script, wasm, model] = ["peerhint.js", "wasm/core.wasm", "models/han.phm"].map(gzipped);
  t.diagnostic(`gzipped bytes: script ${script}, wasm ${wasm}, model ${model}`);
  assert.ok(script + wasm + model <= 1_000_000);
  assert.ok(model <= 600_000);
});

async function verdicts({ load, comments }, options) {
  const analyses = await (await load(options)).analyzeAll(comments(2));
  return analyses.map(({ labels }) => labels.problem.verdict);
}

test("the committed package works in Node", async () => {
  assert.deepEqual(await runInNode(verdicts, {}, { folder: committedPackage }), ["yes", "no"]);
});

test("the committed package runs both models on both engines", async (t) => {
  const { run } = await open(t, { mounts: { "/pkg/": committedPackage } });
  for (const model of ["han", "svm"]) {
    for (const engine of ["cpu", "webgpu"]) assert.deepEqual(await run(verdicts, { model, engine }), ["yes", "no"]);
  }
});

test("`npm start` serves a demo that gives hints, and no file outside the package", async (t) => {
  const server = spawn(process.execPath, ["scripts/serve.mjs"], { cwd: root, env: { ...process.env, PORT: "0" } });
  t.after(() => server.kill());
  const [line] = await Promise.race([once(server.stdout, "data"), once(server.stderr, "data")]);
  const url = /http:\S+/.exec(line)?.[0] ?? assert.fail(String(line));

  const { page } = await open(t);
  await page.goto(url);
  await page.locator("#results").fill("The tests are missing and the build does not work.");
  await page.waitForSelector('#results ~ peer-hint[problem="yes"]', { state: "attached" });
  for (const outside of ["..%2Fpackage.json", "%", "absent.js"]) assert.equal((await fetch(url + outside)).status, 404);
});
