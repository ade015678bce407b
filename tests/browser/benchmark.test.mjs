// The benchmark page, pkg/benchmark.html. Its times are never checked, only that it has them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { transform } from "esbuild";
import { assertAccessible } from "./report-support.mjs";
import { fixtures, pkg, root } from "./support/index.mjs";
import { FOLDER, shows, useSite } from "./support/site.mjs";

const open = useSite({ webgpu: true });

const withoutWebgpu = (page) => page.addInitScript(() => delete Navigator.prototype.gpu);
/** Whatever this machine has, it is then called software, so that the run is small. */
const asSoftware = (page) =>
  page.addInitScript(() => Object.defineProperty(GPUAdapterInfo.prototype, "isFallbackAdapter", { value: true }));

/** Gives the rows of both tables, with each time replaced by "T". */
async function run(page) {
  await page.getByRole("button", { name: "Run the benchmark" }).click();
  await page.locator("#results:visible, #problem:not(:empty)").waitFor({ timeout: 300_000 });
  assert.equal(await page.textContent("#problem"), "");
  return page
    .locator("tr")
    .evaluateAll((rows) =>
      rows.map(({ cells }) => [...cells].map((cell) => cell.textContent.replace(/^[\d.,]+\sm?s$/, "T")).join(" | ")),
    );
}

test("on a software adapter it warns, runs a little, compares the engines and offers Markdown", async (t) => {
  const context = { permissions: ["clipboard-read", "clipboard-write"], viewport: { width: 320, height: 900 } };
  const { page, server, requested, site } = await open(t, "benchmark.html", { context, prepare: asSoftware });
  await shows(page, "#caveat", "mean nothing for real hardware");
  assert.equal(server.requests.length, 3, "nothing is loaded before the click");

  assert.deepEqual(await run(page), [
    "Work | CPU | WebGPU (software) | “auto” ends on",
    "One comment | T | T | CPU",
    "Batch of 10 | T | T | CPU",
    "Batch of 30 | T | T | CPU",
    "Work | CPU | WebGPU (software)",
    "Download and open | T | T",
    "First comment | T | T",
    "First batch of 10 | T | T",
  ]);
  await page.getByRole("button", { name: "Copy as Markdown" }).click();
  await shows(page, "#copied", "Copied");
  const markdown = await page.evaluate(() => navigator.clipboard.readText());
  assert.match(markdown, /^\| Work \| CPU .*\n\| --- \| --- \| --- \| --- \|\n\| One comment \| \d/m);
  assert.match(markdown, /^- The engines agree: on 56 comments/m);
  assert.match(markdown, /mean nothing for real hardware/);
  assert.ok(markdown.includes(`- Adapter: ${(await page.textContent("#adapter")).split(" ")[0]}`));

  const own = /^(benchmark\.(html|css|js)|wasm\/(core|webgpu)\.wasm|models\/han\.phm)$/;
  assert.deepEqual(
    requested.filter((url) => !own.test(url.replace(site, ""))),
    [],
  );
  assert.ok(server.requests.every(({ method, body }) => method === "GET" && body === ""));
  await assertAccessible(page);
});

test("with no WebGPU it times the CPU alone, at full size, on a picked model", async (t) => {
  const { page } = await open(t, "benchmark.html", { context: { colorScheme: "dark" }, prepare: withoutWebgpu });
  await page.setInputFiles("#files", path.join(pkg, "models/svm.phm"));
  assert.deepEqual((await run(page)).slice(0, 4), [
    "Work | CPU | “auto” ends on",
    "One comment | T | CPU",
    "Batch of 100 | T | CPU",
    "Batch of 10,000 | T | CPU",
  ]);
  await shows(page, "#facts", "the CPU runs alone");
  await shows(page, "#facts", "Model: svm.phm (svm)");
  assert.doesNotMatch(await page.textContent("#facts"), /agree/i);
  await assertAccessible(page);
});

test("if WebGPU fails it says why, and keeps the CPU's times for an encoder", async (t) => {
  const routes = { [`${FOLDER}wasm/webgpu.wasm`]: { status: 404 } };
  const { page } = await open(t, "benchmark.html", { routes, prepare: asSoftware });
  await page.setInputFiles("#files", path.join(fixtures, "format-1/encoder.phm"));
  assert.equal((await run(page))[1], "One comment | T | not run | CPU");
  await shows(page, "#facts", /WebGPU failed: .*status 404/);
  assert.doesNotMatch(await page.textContent("#facts"), /agree/i);
});

test("a run can be stopped, and a file that is no model is refused", async (t) => {
  const { promise: held, resolve: release } = Promise.withResolvers();
  const routes = { [`${FOLDER}models/han.phm`]: () => held };
  const { page } = await open(t, "benchmark.html", { routes, prepare: withoutWebgpu });
  const [start, stop] = ["Run the benchmark", "Stop"].map((name) => page.getByRole("button", { name }));
  await Promise.all([page.waitForRequest("**/han.phm"), start.click()]);
  await stop.click();
  release();
  await shows(page, "#status", "Stopped.");
  assert.ok(await page.isHidden("#results"));

  await page.setInputFiles("#files", path.join(root, "examples/reviews.csv"));
  await start.click();
  await shows(page, "#problem", "Could not open a model from reviews.csv");
});

test("the comments never repeat a sentence", async () => {
  const source = readFileSync(path.join(root, "www/benchmark/comments.ts"), "utf8");
  const { code } = await transform(source, { loader: "ts" });
  const { commentWriter } = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  const write = commentWriter();
  const sentences = [write(1), write(100), write(40_000)].flat().flatMap((comment) => comment.split(/(?<=\.) /));
  assert.ok(sentences.length > 100_000);
  assert.equal(new Set(sentences.map((sentence) => sentence.toLowerCase())).size, sentences.length);
});
