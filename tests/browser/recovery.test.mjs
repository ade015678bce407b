// Traps and lost devices.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertClose, assertFailure, runInNode, useChromium } from "./support/api.mjs";

const open = useChromium({ webgpu: true });
const inPage = async (t, script, arg) => (await open(t)).run(script, arg);

for (const [place, run, engine] of [
  ["Node", (t, script, arg) => runInNode(script, arg), "cpu"],
  ["Chromium", inPage, "cpu"],
  ["Chromium", inPage, "webgpu"],
]) {
  test(`in ${place} on ${engine}, a call that traps rejects and the next calls work, time after time`, async (t) => {
    const { expected, rounds } = await run(
      t,
      async ({ load, comments, failure, watchWasm }, engine) => {
        const wasm = watchWasm();
        const detector = await load({ engine });
        const texts = comments(2);
        const problem = async () =>
          (await Promise.all(texts.map(detector.analyze))).map(({ labels }) => labels.problem.probability);
        const expected = await problem();
        const rounds = [];
        for (const call of [() => detector.analyze(texts[0]), () => detector.analyzeAll(texts)]) {
          wasm.trapNext = engine;
          rounds.push({ error: await failure(call), next: await problem() });
        }
        return { expected, rounds };
      },
      engine,
    );
    for (const { error, next } of rounds) {
      assertFailure(error, "crashed", /unreachable/, /next call/);
      assertClose(next, expected);
    }
  });
}

test("a trap while the GPU is being awaited rejects every pending call", async (t) => {
  const { errors, verdict } = await inPage(t, async ({ load, comments, failure, watchWasm }) => {
    const wasm = watchWasm();
    const detector = await load({ engine: "webgpu" });
    const texts = comments(3);
    const pending = [...texts.map(detector.analyze), detector.analyzeAll(texts)];
    wasm.trapNext = "webgpu";
    return {
      errors: await Promise.all(pending.map(failure)),
      verdict: (await detector.analyze(texts[0])).labels.problem.verdict,
    };
  });
  for (const error of errors) assertFailure(error, "crashed");
  assert.equal(verdict, "yes");
});

test("a trap in coach spares the detector, and the next coach works at once", async () => {
  const { error, before, after, verdict } = await runInNode(async ({ load, coach, comments, failure, watchWasm }) => {
    const wasm = watchWasm();
    const detector = await load();
    const analysis = await detector.analyze(comments(1)[0]);
    const before = coach(analysis);
    wasm.trapNext = "cpu";
    const error = failure(() => coach(analysis));
    const after = coach(analysis);
    return {
      error: await error,
      before,
      after,
      verdict: (await detector.analyze(comments(1)[0])).labels.problem.verdict,
    };
  });
  assertFailure(error, "crashed");
  assert.deepEqual(after, before);
  assert.equal(verdict, "yes");
});

test("changing the model's bytes after load does not spoil recovery", async (t) => {
  const verdict = await inPage(t, async ({ load, comments, failure, watchWasm }) => {
    const wasm = watchWasm();
    const model = new Uint8Array(await (await fetch("/pkg/models/svm.phm")).arrayBuffer());
    const detector = await load({ model });
    model.fill(0);
    wasm.trapNext = "cpu";
    await failure(detector.analyze("Fine."));
    return (await detector.analyze(comments(1)[0])).labels.problem.verdict;
  });
  assert.equal(verdict, "yes");
});

test("with an explicit webgpu, a lost device rejects pending and later calls, and a new load works", async (t) => {
  const { errors, engine } = await inPage(t, async ({ load, comments, failure, watchGpu }) => {
    const gpu = watchGpu();
    const detector = await load({ engine: "webgpu" });
    await detector.analyze("Fine.");
    const pending = failure(detector.analyzeAll(comments(50)));
    for (const device of gpu.devices) device.destroy();
    const errors = [await pending, await failure(detector.analyze("Fine.")), await failure(detector.analyze("Fine."))];
    const fresh = await load({ engine: "webgpu" });
    await fresh.analyze("Fine.");
    return { errors, engine: fresh.engine };
  });
  for (const error of errors) assertFailure(error, "webgpu-lost", /lost/, /"auto"/);
  assert.equal(engine, "webgpu");
});

test("an explicit webgpu with no adapter rejects before downloading anything", async (t) => {
  const inBrowser = await inPage(t, async ({ load, failure, watchFetch, watchGpu }) => {
    watchGpu({ adapter: "none" });
    return { fetched: watchFetch(), error: await failure(load({ engine: "webgpu" })) };
  });
  assertFailure(inBrowser.error, "no-webgpu", /no WebGPU adapter/, /"auto" or "cpu"/);
  assert.deepEqual(inBrowser.fetched, []);
  assertFailure(await runInNode(({ load, failure }) => failure(load({ engine: "webgpu" }))), "no-webgpu");
});

test("an explicit webgpu whose adapter refuses a device blames WebGPU and not the model", async (t) => {
  const error = await inPage(t, ({ load, failure }) => {
    GPUAdapter.prototype.requestDevice = () => Promise.reject(new DOMException("Refused", "OperationError"));
    return failure(load({ engine: "webgpu" }));
  });
  assertFailure(error, "no-webgpu", /"auto" or "cpu"/);
});
