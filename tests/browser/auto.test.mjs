// How "auto" chooses an engine. The clock is a fake one, and the adapter is told what to say about itself.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertClose, useChromium } from "./support/api.mjs";

const open = useChromium({ webgpu: true });

/** Leaves a detector and its probes in the page as `rig`. Its batch takes seconds by a clock that charges the CPU 200 ms a run. */
async function setUp({ load, comments, fakeClock, watchFetch, watchGpu }, { model = "svm", adapter, costs }) {
  fakeClock(costs);
  const [gpu, fetched] = [watchGpu({ adapter }), watchFetch()];
  const detector = await load({ model });
  const texts = comments(2500);
  const batch = async () => (await detector.analyzeAll(texts)).map(({ labels }) => labels.problem.probability);
  // A trial of the GPU can begin and end within one call. The clock is read between any two slices, so it sees each.
  const tried = new Set();
  const { now } = performance;
  performance.now = () => {
    tried.add(detector.engine);
    return now();
  };
  globalThis.rig = { gpu, fetched, detector, batch, tried };
}

async function openRig(t, options, serverOptions) {
  const page = await open(t, serverOptions);
  await page.run(setUp, options);
  return page;
}

/** Runs batches until the GPU has had a slice of one, and keeps the CPU's results as `rig.expected`. */
async function moveToGpu({ until }) {
  const { rig } = globalThis;
  rig.expected = await rig.batch();
  await until(() => rig.tried.has("webgpu"), rig.batch);
}

const FAST_GPU = { adapter: "hardware", costs: { cpu: 200, webgpu: 1 } };

test("work that is quick on the CPU never asks for an adapter", async (t) => {
  const { run } = await openRig(t, { adapter: "hardware", costs: { cpu: 1 } });
  const result = await run(async ({ nextTimer }) => {
    const { gpu, fetched, detector, batch } = globalThis.rig;
    let asked = 0;
    navigator.gpu.requestAdapter = async () => void asked++;
    await Promise.all([detector.analyze("Fine."), batch(), batch()]);
    await nextTimer();
    return { asked: asked + gpu.adapterAnswers, fetched: fetched.sort(), engine: detector.engine };
  });
  assert.deepEqual(result, { asked: 0, fetched: ["core.wasm", "svm.phm"], engine: "cpu" });
});

for (const adapter of ["software", "none"]) {
  test(`slow work stays on the CPU, with no download, when the adapter is ${adapter}`, async (t) => {
    const { run, messages } = await openRig(t, { ...FAST_GPU, adapter });
    const result = await run(async ({ until }) => {
      const { gpu, fetched, detector, batch } = globalThis.rig;
      await until(() => gpu.adapterAnswers > 0, batch);
      return { count: (await batch()).length, fetched: fetched.sort(), engine: detector.engine };
    });
    assert.deepEqual(result, { count: 2500, fetched: ["core.wasm", "svm.phm"], engine: "cpu" });
    assert.deepEqual(messages, []);
  });
}

test("large batches move to a faster GPU, and single comments stay on the CPU", async (t) => {
  const { run } = await openRig(t, FAST_GPU);
  await run(moveToGpu);
  const result = await run(async () => {
    const { gpu, detector, batch, expected } = globalThis.rig;
    await batch();
    gpu.dispatches = 0;
    const actual = await batch();
    const large = { engine: detector.engine, dispatched: gpu.dispatches > 0 };
    gpu.dispatches = 0;
    await detector.analyze("Fine.");
    return { expected, actual, large, single: { engine: detector.engine, dispatched: gpu.dispatches > 0 } };
  });
  assertClose(result.actual, result.expected);
  assert.deepEqual(result.large, { engine: "webgpu", dispatched: true });
  assert.deepEqual(result.single, { engine: "cpu", dispatched: false });
});

test("a GPU that measures slower is tried and then left", async (t) => {
  const { run } = await openRig(t, { adapter: "hardware", costs: { cpu: 200, webgpu: 100_000 } });
  await run(moveToGpu);
  const result = await run(async () => {
    const { gpu, detector, batch } = globalThis.rig;
    await batch();
    gpu.dispatches = 0;
    await batch();
    return { engine: detector.engine, dispatches: gpu.dispatches };
  });
  assert.deepEqual(result, { engine: "cpu", dispatches: 0 });
});

test("an encoder moves to a faster GPU even for single comments", async (t) => {
  const { run } = await openRig(t, { ...FAST_GPU, model: "/fixtures/format-1/encoder.phm" });
  const result = await run(async ({ until }) => {
    const { gpu, detector } = globalThis.rig;
    const problem = async () => [(await detector.analyze("The tests are missing.")).labels.problem.probability];
    const expected = await problem();
    const first = detector.engine;
    await until(() => detector.engine === "webgpu", problem);
    for (let trial = 0; trial < 3; trial++) await problem();
    gpu.dispatches = 0;
    return { expected, actual: await problem(), engines: [first, detector.engine], dispatches: gpu.dispatches };
  });
  assert.deepEqual(result.engines, ["cpu", "webgpu"]);
  assert.ok(result.dispatches > 0);
  assertClose(result.actual, result.expected);
});

test("a device lost in the midst of a batch costs no result", async (t) => {
  const { run, messages } = await openRig(t, FAST_GPU);
  await run(moveToGpu);
  const result = await run(async () => {
    const { gpu, detector, batch, expected } = globalThis.rig;
    const pending = [batch(), batch()];
    for (const device of gpu.devices) device.destroy();
    return { expected, batches: [...(await Promise.all(pending)), await batch()], engine: detector.engine };
  });
  for (const actual of result.batches) assertClose(actual, result.expected);
  assert.equal(result.engine, "cpu");
  assert.equal(messages.filter(({ text }) => text.includes("carries on on the CPU")).length, 1);
});

test("the CPU carries on when the WebGPU module cannot be downloaded", async (t) => {
  const { page, run } = await openRig(t, FAST_GPU, { routes: { "/pkg/wasm/webgpu.wasm": { status: 404 } } });
  const warning = page.waitForEvent("console", (message) => message.text().includes("carries on on the CPU"));
  const expected = await run(() => globalThis.rig.batch());
  assert.match((await warning).text(), /webgpu\.wasm returned HTTP status 404/);
  assertClose(await run(() => globalThis.rig.batch()), expected);
  assert.equal(await run(() => globalThis.rig.detector.engine), "cpu");
});
