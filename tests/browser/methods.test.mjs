// Every method: trained by the command, and then run by the command and by both browser engines.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { parse } from "csv-parse/sync";
import { capture } from "../../scripts/lib/programs.mjs";
import { assertClose, useChromium } from "./support/api.mjs";
import { fixtures, root } from "./support/index.mjs";

const { PEERHINT_BIN } = process.env;
const EXAMPLES = path.join(root, "examples/reviews.csv");
const CASES = path.join(root, "corpus/cases.csv");
/** All that a student's download runs. */
const CORE = ["svm", "sgd", "logistic", "naive-bayes", "han"];
/** A tree is walked on the CPU in either engine. */
const TREES = ["random-forest", "gradient-boosting", "adaboost"];
/** Through the usual dropout, it learns nothing from the mean state of a tiny random encoder. */
const SETTINGS = { "bert-sentence": "dropout=0,head-dropout=0,batch=8,epochs=20,patience=20" };

const open = useChromium({ webgpu: true });
const scratch = mkdtempSync(path.join(tmpdir(), "peerhint-methods-"));
after(() => rmSync(scratch, { recursive: true }));

/** Asked of the command, so that a new method is tested without a change here. */
function methods() {
  const { stderr } = spawnSync(PEERHINT_BIN, ["train", EXAMPLES, "--method", "?", "-o", path.join(scratch, "none")]);
  return /The methods are: (.+)/.exec(stderr)[1].split(", ");
}

async function scoreOnBothEngines({ load, watchGpu }, texts) {
  const gpu = watchGpu();
  const results = {};
  for (const engine of ["cpu", "webgpu"]) {
    const detector = await load({ model: "/model.phm", engine });
    const analyses = [await detector.analyze(texts[0]), ...(await detector.analyzeAll(texts.slice(1)))];
    results[engine] = { labels: analyses.map(({ labels }) => labels), dispatches: gpu.dispatches };
  }
  return results;
}

const names = methods();
test("the command has all of the paper's methods", () => assert.ok(names.length >= 20, names.join()));

for (const method of names) {
  test(`${method} gives the same probabilities natively and on both engines`, async (t) => {
    const model = path.join(scratch, `${method}.phm`);
    const options = ["--method", method, "--encoder", path.join(fixtures, "encoders/bert"), "--label", "problem,praise"];
    if (method in SETTINGS) options.push("--set", SETTINGS[method]);
    capture(PEERHINT_BIN, ["train", "--quiet", EXAMPLES, ...options, "-o", model]);
    const scored = parse(capture(PEERHINT_BIN, ["score", "--quiet", CASES, "--model", model]), { columns: true });
    const native = scored.filter((_, index) => index % 13 === 0);

    const { run, server } = await open(t, { routes: { "/model.phm": readFileSync(model) } });
    const { cpu, webgpu } = await run(
      scoreOnBothEngines,
      native.map(({ text }) => text),
    );
    for (const label of ["problem", "praise"]) {
      const expected = native.map((row) => Number(row[`p_${label}`]));
      for (const { labels } of [cpu, webgpu]) {
        assertClose(
          labels.map((results) => results[label].probability),
          expected,
          label,
        );
      }
    }
    const spread = native.map((row) => Number(row.p_problem));
    assert.ok(Math.max(...spread) - Math.min(...spread) > 0.005, "it is constant, so agreeing proves nothing");
    assert.deepEqual([cpu.dispatches > 0, webgpu.dispatches > 0], [false, !TREES.includes(method)]);
    const fetchedFull = server.requests.some((request) => request.path.endsWith("full.wasm"));
    assert.equal(fetchedFull, !CORE.includes(method));
  });
}
