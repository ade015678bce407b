// What the API promises wherever it runs.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";
import { assertClose, assertFailure, runInNode, useChromium } from "./support/api.mjs";
import { pkg, serve } from "./support/index.mjs";

const open = useChromium({ webgpu: true });
const inPage = async (t, script, arg) => (await open(t)).run(script, arg);
const inWorker = async (t, script, arg) => (await open(t)).runInWorker(script, arg);
const inNode = (t, script, arg) => runInNode(script, arg);

const CRITICAL = "The tests are missing and the build does not work.";
const PRAISE = "Great job, the report is very well written and easy to follow.";

for (const [place, run, engine] of [
  ["Node", inNode, "auto"],
  ["a page", inPage, "auto"],
  ["a worker", inWorker, "auto"],
  ["a page on WebGPU", inPage, "webgpu"],
  ["a worker on WebGPU", inWorker, "webgpu"],
]) {
  for (const model of ["han", "svm"]) {
    test(`${model} tells criticism from praise in ${place}`, async (t) => {
      const result = await run(
        t,
        async ({ load }, { options, texts }) => {
          const detector = await load(options);
          const analyses = await Promise.all(texts.map(detector.analyze));
          return { engine: detector.engine, method: detector.method, labels: detector.labels, analyses };
        },
        { options: { model, engine }, texts: [CRITICAL, PRAISE] },
      );
      assert.equal(result.engine, engine === "auto" ? "cpu" : "webgpu");
      assert.equal(result.method, model);
      assert.deepEqual(Object.keys(result.analyses[0].labels).sort(), result.labels.toSorted());
      assert.deepEqual(
        result.analyses.map(({ labels }) => labels.problem.verdict),
        ["yes", "no"],
      );
    });
  }
}

for (const [place, run] of [
  ["Node", inNode],
  ["Chromium", inPage],
]) {
  describe(`in ${place}`, () => {
    test("the default model is the HAN", async (t) => {
      assert.equal(await run(t, async ({ load }) => (await load()).method), "han");
    });

    test("the critical sentence is the one marked, with evidence inside it", async (t) => {
      const text = `${PRAISE} ${CRITICAL}\nThe diagrams are clear.`;
      const { sentences, marked } = await run(t, async ({ load }, text) => (await load()).analyze(text), text);
      assert.deepEqual(
        sentences.map(({ start, end }) => text.slice(start, end)),
        [PRAISE, CRITICAL, "The diagrams are clear."],
      );
      assert.equal(marked.problem, 1);
      const { start, end, evidence } = sentences[1];
      assert.ok(evidence.problem.length > 0);
      for (const word of evidence.problem) assert.ok(start <= word.start && word.start < word.end && word.end <= end);
    });

    test("a batch of many slices gives each comment its own result, in order", async (t) => {
      const { single, batch, none } = await run(t, async ({ load, comments }) => {
        const texts = comments(600);
        const problem = (analyses) => analyses.map(({ labels }) => labels.problem.probability);
        const [one, other] = await Promise.all([load(), load()]);
        const input = [...texts];
        const pending = other.analyzeAll(input);
        input.length = 0;
        return {
          single: problem(await Promise.all(texts.map(one.analyze))),
          batch: problem(await pending),
          none: await other.analyzeAll([]),
        };
      });
      assertClose(batch, single);
      assert.deepEqual(none, []);
    });

    test("timers run in the midst of a long batch", async (t) => {
      const ticks = await run(t, async ({ load, comments, fakeClock }) => {
        fakeClock({ cpu: 50 });
        const detector = await load({ engine: "cpu" });
        let ticks = 0;
        const timer = setInterval(() => ticks++);
        await detector.analyzeAll(comments(10_000));
        clearInterval(timer);
        return ticks;
      });
      assert.ok(ticks > 1);
    });

    test("dispose rejects pending and later calls, and leaves other detectors working", async (t) => {
      const { errors, verdict } = await run(t, async ({ load, comments, failure }) => {
        const [detector, other] = await Promise.all([load(), load()]);
        const pending = detector.analyzeAll(comments(2000));
        detector.dispose();
        detector.dispose();
        return {
          errors: await Promise.all([pending, detector.analyze("Fine."), detector.analyzeAll([])].map(failure)),
          verdict: (await other.analyze(comments(1)[0])).labels.problem.verdict,
        };
      });
      for (const error of errors) assertFailure(error, "disposed", /load\(\)/);
      assert.equal(verdict, "yes");
    });

    test("anything but a string is refused, by position", async (t) => {
      const [number, missing, notArray, item, hole] = await run(t, async ({ load, failure }) => {
        const { analyze, analyzeAll } = await load();
        return Promise.all(
          [analyze(7), analyze(), analyzeAll("Fine."), analyzeAll(["Fine.", null]), analyzeAll(Array(1))].map(failure),
        );
      });
      assertFailure(number, "bad-input", /is a number/, /Pass a string/);
      assertFailure(missing, "bad-input", /is undefined/);
      assertFailure(notArray, "bad-input", /got a string/, /array of strings/);
      assertFailure(item, "bad-input", /index 1 is null/);
      assertFailure(hole, "bad-input", /index 0 is undefined/);
    });

    test("an unknown option value is refused, with the choices", async (t) => {
      const [engine, model, base, bare] = await run(t, ({ load, failure }) =>
        Promise.all([load({ engine: "gpu" }), load({ model: "bert" }), load({ base: 1 }), load("svm")].map(failure)),
      );
      assertFailure(engine, "bad-option", /Unknown engine "gpu"/, /"auto", "cpu" or "webgpu"/);
      assertFailure(model, "bad-option", /Unknown model "bert"/, /"han", "svm"/);
      assertFailure(base, "bad-option", /base must be/);
      assertFailure(bare, "bad-option", /takes an object/);
    });

    test("coach and summarize work at once after a load, and outlive its detector", async (t) => {
      const result = await run(
        t,
        async ({ load, coach, summarize, failure }, texts) => {
          const early = await failure(() => coach({}));
          const detector = await load();
          const analyses = await detector.analyzeAll(texts);
          detector.dispose();
          const review = texts.map((text, index) => ({ text, analysis: analyses[index] }));
          return {
            early,
            badAnalysis: await failure(() => coach("text")),
            badNorms: await failure(() => summarize(review, { format: "other" })),
            critical: coach(analyses[0]),
            lowScore: coach(analyses[1], { score: 1, max: 5 }),
            summary: summarize(review),
          };
        },
        [CRITICAL, PRAISE, ""],
      );
      assertFailure(result.early, "not-loaded", /load\(\)/);
      assertFailure(result.badAnalysis, "bad-input", /result of analyze/);
      assertFailure(result.badNorms, "bad-input", /norms/);
      assert.ok(result.critical.does.includes("problem"));
      assert.equal(result.lowScore.next, "name-problem");
      assert.deepEqual([result.summary.written, result.summary.problems], [2, 1]);
    });
  });
}

test("a page loads a model from a relative URL, a URL object, or bytes", async (t) => {
  const methods = await inPage(t, async ({ load }) => {
    const url = new URL("/pkg/models/svm.phm", location.href);
    const buffer = await (await fetch(url)).arrayBuffer();
    const inLargerBuffer = Uint8Array.from([0, ...new Uint8Array(buffer), 0]).subarray(1, -1);
    const models = ["pkg/models/svm.phm", url, buffer, inLargerBuffer];
    return Promise.all(models.map(async (model) => (await load({ model })).method));
  });
  assert.deepEqual(methods, ["svm", "svm", "svm", "svm"]);
});

test("Node loads a model from a path or over HTTP, and names a path that is wrong", async (t) => {
  const server = await serve({ routes: { "/course.phm": readFileSync(path.join(pkg, "models/svm.phm")) } });
  t.after(() => server.close());
  const { methods, missing } = await runInNode(
    async ({ load, failure }, models) => ({
      methods: await Promise.all(models.map(async (model) => (await load({ model })).method)),
      missing: await failure(load({ model: "absent.phm" })),
    }),
    ["models/svm.phm", path.join(pkg, "models/svm.phm"), `${server.url}/course.phm`],
    { cwd: pkg },
  );
  assert.deepEqual(methods, ["svm", "svm", "svm"]);
  assertFailure(missing, "download", /absent\.phm/, /Check the path/);
});

test("dispose gives back a detector's memory, even while the detector is still referred to", async (t) => {
  const { page, run } = await open(t);
  const memories = () => globalThis.watch.memories.filter((memory) => memory.deref()).length;
  await run(async ({ load, watchWasm }) => {
    // The first load also starts the instance that `coach` keeps.
    (await load()).dispose();
    globalThis.watch = watchWasm();
    globalThis.detectors = await Promise.all([load(), load({ model: "svm" }), load({ engine: "webgpu" })]);
    for (const detector of globalThis.detectors) await detector.analyze("The tests are missing.");
  });
  await page.requestGC();
  assert.equal(await run(memories), 3);
  await run(() => globalThis.detectors.forEach((detector) => detector.dispose()));
  await page.requestGC();
  assert.equal(await run(memories), 0);
});
