// Rubric models in the JavaScript API: trained and exported by the command, and then run by it, Chromium and Node.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { REPORTS, scoreNatively, train, wordVectors } from "./rubric-support.mjs";
import { assertFailure, runInNode, useChromium } from "./support/api.mjs";
import { fixtures } from "./support/index.mjs";

const open = useChromium({ webgpu: true });

const CRITERIA = ["claim", "evidence"];
const LEARN = ["--score", CRITERIA.join()];
const VECTORS = ["--vectors", wordVectors()];
const METHODS = {
  auto: { options: ["--encoder", path.join(fixtures, "encoders/bert")] },
  svr: { options: [] },
  "corel-cnn": {
    // A setting that is given is not tuned, which saves most of the time.
    options: [...VECTORS, "--set", "width=16,epochs=2,epsilon=1,margin=0.1,debias=1"],
    exporting: ["--keep-encodings"],
  },
  bilstm: { options: [...VECTORS, "--set", "width=16"] },
};

const texts = REPORTS.map(({ text }) => text);
/** Reports that the models learnt from, new ones made of two halves, a long one, and one beyond ASCII. */
const DRAFTS = [
  ...texts.slice(0, 6),
  ...texts.slice(6, 12).map((text, at) => text.slice(0, text.length / 2) + texts[at + 20].slice(-150)),
  texts.slice(30, 42).join("\n\n"),
  "The seedlings grew 4 cm at 21 °C, “probably” because of the light 🌱.",
];

const svr = train("plain", [...LEARN, "--method", "svr"]);
const serving = (t, model) => open(t, { routes: { "/model.phm": readFileSync(model) } });

async function scoreAll({ load }, { model, drafts }) {
  const { engine, method, labels, criteria, score } = await load({ model });
  return { engine, method, labels, criteria, assessments: await Promise.all(drafts.map(score)) };
}

for (const [method, { options, exporting }] of Object.entries(METHODS)) {
  test(`${method} gives the command's scores in a page, a worker and Node`, async (t) => {
    const { model } = train(method, [...LEARN, "--method", method, ...options], { exporting });
    const native = scoreNatively(model, DRAFTS);
    const { run, runInWorker } = await serving(t, model);
    const places = {
      page: await run(scoreAll, { model: "/model.phm", drafts: DRAFTS }),
      worker: await runInWorker(scoreAll, { model: "/model.phm", drafts: DRAFTS }),
      Node: await runInNode(scoreAll, { model, drafts: DRAFTS }),
    };
    const criteria = CRITERIA.map((name) => ({ name, levels: [1, 2, 3, 4] }));
    for (const [place, { assessments, ...info }] of Object.entries(places)) {
      assert.deepEqual(info, { engine: "cpu", method, labels: [], criteria }, place);
      for (const name of CRITERIA) {
        const estimates = native.map((row) => Number(row[`estimated_${name}`]));
        assert.ok(Math.max(...estimates) - Math.min(...estimates) > 0.1, "it is constant, so agreeing proves nothing");
        for (const [at, row] of native.entries()) {
          const { score, estimate } = assessments[at].scores[name];
          const what = `${name} of draft ${at} in ${place}`;
          assert.equal(score, Number(row[`predicted_${name}`]), what);
          assert.ok(Math.abs(estimate - estimates[at]) <= 0.01, `${what}: ${estimate} against ${estimates[at]}`);
        }
      }
    }
  });
}

test("named levels come back as their names, lowest first", async () => {
  const { model } = train("named", ["--method", "svr", "--score", "band", "--levels", "weak,fair,strong"]);
  const { criteria, assessments } = await runInNode(scoreAll, { model, drafts: DRAFTS });
  assert.deepEqual(criteria, [{ name: "band", levels: ["weak", "fair", "strong"] }]);
  const levels = assessments.map(({ scores }) => scores.band.score);
  assert.deepEqual(
    levels,
    scoreNatively(model, DRAFTS).map((row) => row.predicted_score),
  );
  assert.ok(new Set(levels).size > 1);
});

test("a model that was not exported is refused", async (t) => {
  const { run } = await serving(t, svr.unexported);
  const attempt = ({ load, failure }, model) => failure(load({ model }));
  for (const error of [await run(attempt, "/model.phm"), await runInNode(attempt, svr.unexported)]) {
    assertFailure(error, "bad-model", /\.phm: /, /peerhint rubric export/);
  }
});

test("a text with nothing to go on gets a reason and no scores", async () => {
  const { assessments } = await runInNode(scoreAll, { model: svr.model, drafts: ["", " \n ", "光合作用"] });
  assert.deepEqual(
    assessments,
    ["empty", "empty", "no-known-words"].map((reason) => ({ scores: {}, reason })),
  );
});

test("a call for the other kind of model says which to use", async () => {
  const { errors, criteria } = await runInNode(async ({ load, failure }, model) => {
    const [rubric, hints] = [await load({ model }), await load()];
    const calls = [rubric.analyze("Fine."), rubric.analyzeAll([]), hints.score("Fine.")];
    return { errors: await Promise.all(calls.map(failure)), criteria: hints.criteria };
  }, svr.model);
  assertFailure(errors[0], "wrong-model", /rubric model\. Use score\(\)/);
  assertFailure(errors[1], "wrong-model", /rubric model\. Use score\(\)/);
  assertFailure(errors[2], "wrong-model", /hint model\. Use analyze\(\)/);
  assert.deepEqual(criteria, []);
});

test("WebGPU is refused before its module is downloaded", async (t) => {
  const { run, server } = await serving(t, svr.model);
  const error = await run(({ load, failure }) => failure(load({ model: "/model.phm", engine: "webgpu" })));
  assertFailure(error, "bad-option", /rubric model runs on the CPU only/);
  const modules = server.requests.map(({ path }) => path).filter((path) => path.endsWith(".wasm"));
  assert.deepEqual(modules, ["/pkg/wasm/core.wasm"]);
});

test("bad input, a crash and disposal are handled as they are for hints", async (t) => {
  const { run } = await serving(t, svr.model);
  const result = await run(async ({ load, failure, watchWasm, watchFetch }, draft) => {
    const wasm = watchWasm();
    const { score, maxLength, dispose } = await load({ model: "/model.phm" });
    const before = await score(draft);
    const refused = [await failure(score(null)), await failure(score("a".repeat(maxLength + 1)))];
    const fetched = watchFetch();
    wasm.trapNext = "cpu";
    const crash = await failure(score(draft));
    const after = await score(draft);
    dispose();
    return { before, after, fetched, errors: [...refused, crash, await failure(score(draft))] };
  }, DRAFTS[0]);
  assert.deepEqual(
    result.errors.map(({ code }) => code),
    ["bad-input", "too-long", "crashed", "disposed"],
  );
  assert.deepEqual(Object.keys(result.after.scores), CRITERIA);
  assert.deepEqual(result.after, result.before);
  assert.deepEqual(result.fetched, []);
});

test("the widget says that a rubric model gives no hints, and leaves the form alone", async (t) => {
  const { run, messages } = await serving(t, svr.model);
  const { errors, value } = await run(async ({ load, failure }) => {
    const { attach } = await import("/pkg/widget.js");
    document.body.innerHTML = "<form><textarea>The tests are missing.</textarea></form>";
    const errors = [];
    for (const options of [{ model: "/model.phm" }, { detector: await load({ model: "/model.phm" }) }]) {
      const widget = attach({ fields: "textarea", ...options });
      errors.push(await failure(widget.ready()));
      widget.detach();
    }
    return { errors, value: document.querySelector("textarea").value };
  });
  for (const error of errors) assertFailure(error, "wrong-model", /rubric model\. The widget needs a hint model/);
  assert.deepEqual(
    messages.map(({ text }) => text),
    errors.map(({ message }) => `peerhint: ${message}`),
  );
  assert.equal(value, "The tests are missing.");
});
