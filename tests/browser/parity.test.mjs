// The command, the wasm CPU engine and the WebGPU engine give the same probabilities.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { parse } from "csv-parse/sync";
import { capture } from "../../scripts/lib/programs.mjs";
import { assertClose, useChromium } from "./support/api.mjs";
import { fixtures, pkg, root } from "./support/index.mjs";

const { PEERHINT_BIN, PEERHINT_DATA } = process.env;

const MODELS = {
  svm: path.join(pkg, "models/svm.phm"),
  han: path.join(pkg, "models/han.phm"),
  encoder: path.join(fixtures, "format-1/encoder.phm"),
};
const COMMENTS = {
  "the written cases": path.join(root, "corpus/cases.csv"),
  "real comments": PEERHINT_DATA && path.join(PEERHINT_DATA, "reviews/expertiza-train.csv"),
};

/** How many comments go in the batch, and how many of them are also sent singly. A software adapter is slow. */
const COUNTS = { cpu: { batch: 600, singles: 600 }, webgpu: { batch: 60, singles: 12 } };

const open = useChromium({ webgpu: true });
const scratch = mkdtempSync(path.join(tmpdir(), "peerhint-parity-"));
after(() => rmSync(scratch, { recursive: true }));

/** The longest comment, the shortest, a very long one made of many, and then comments from all over the file. */
function mixedLengths(file, count) {
  const texts = parse(readFileSync(file), { columns: true }).map(({ text }) => text);
  const byLength = texts.toSorted((a, b) => a.length - b.length);
  const spread = texts.filter((_, index) => index % Math.ceil(texts.length / count) === 0);
  return [byLength.at(-1), byLength[0], spread.slice(0, 15).join(" "), ...spread];
}

function scoreNatively(model, texts) {
  assert.ok(PEERHINT_BIN, "Set PEERHINT_BIN to the peerhint command, as `npm test` does.");
  const file = path.join(scratch, "comments.csv");
  writeFileSync(file, ["text", ...texts.map((text) => `"${text.replaceAll('"', '""')}"`)].join("\n"));
  return parse(capture(PEERHINT_BIN, ["score", file, "--model", model]), { columns: true, bom: true });
}

async function scoreInBrowser({ load, watchGpu }, { engine, texts, singles }) {
  const gpu = watchGpu();
  async function measure(work) {
    const before = gpu.dispatches;
    const analyses = await work();
    return { results: analyses.map(({ labels }) => labels), dispatches: gpu.dispatches - before };
  }
  // Two detectors, so that neither way is served from the other's cache of sentences.
  const [one, other] = [await load({ model: "/model.phm", engine }), await load({ model: "/model.phm", engine })];
  const single = [];
  for (const text of texts.slice(0, singles)) single.push(await measure(async () => [await one.analyze(text)]));
  return { labels: one.labels, single, batch: await measure(() => other.analyzeAll(texts)) };
}

for (const [source, file] of Object.entries(COMMENTS)) {
  for (const [name, model] of Object.entries(MODELS)) {
    for (const engine of ["cpu", "webgpu"]) {
      const skip = !file && "PEERHINT_DATA is not set";
      test(`${name} on ${engine} matches the command on ${source}, singly and in a batch`, { skip }, async (t) => {
        const texts = mixedLengths(file, COUNTS[engine].batch);
        const native = scoreNatively(model, texts);
        const { singles } = COUNTS[engine];
        const { run } = await open(t, { routes: { "/model.phm": readFileSync(model) } });
        const { labels, single, batch } = await run(scoreInBrowser, { engine, texts, singles });

        assert.ok(labels.includes("problem"));
        for (const label of labels) {
          const expected = native.map((row) => Number(row[`p_${label}`]));
          assert.ok(
            Math.max(...expected) - Math.min(...expected) > 0.01,
            `${label} is constant, so agreeing proves nothing`,
          );
          const probabilities = (results) => results.map((result) => result[label].probability);
          assertClose(probabilities(batch.results), expected, `${label} in a batch`);
          assertClose(
            probabilities(single.flatMap(({ results }) => results)),
            expected.slice(0, singles),
            `${label} singly`,
          );
        }
        for (const { dispatches } of [batch, ...single]) {
          assert.equal(dispatches > 0, engine === "webgpu", `a call on ${engine} made ${dispatches} GPU dispatches`);
        }
      });
    }
  }
}

/** What each call asks of the GPU. The counts are the same on any adapter. */
async function countGpuWork({ load, watchGpu }, batches) {
  const gpu = watchGpu();
  const detector = await load({ engine: "webgpu" });
  const counts = [];
  // The first call's counts include the loading.
  for (const texts of batches) {
    await detector.analyzeAll(texts);
    const { dispatches, readBacks, pipelines, uploads } = gpu;
    counts.push({ dispatches, readBacks, pipelines, uploaded: uploads.reduce((sum, bytes) => sum + bytes, 0) });
    Object.assign(gpu, { dispatches: 0, readBacks: 0, pipelines: 0, uploads: [] });
  }
  return counts;
}

test("a HAN batch of any size takes a few dozen dispatches and one read, and no new weights or shaders", async (t) => {
  const cases = parse(readFileSync(COMMENTS["the written cases"]), { columns: true }).map(({ text }) => text);
  let next = 0;
  const comment = (parts) => Array.from({ length: parts }, () => cases[next++ % cases.length]).join(" ");
  const batch = (size) => Array.from({ length: size }, (_, at) => comment(at === 7 ? 12 : 1 + ((at + 1) % 3)));
  const batches = [[comment(1)], ...[1, 20, 300].map(batch)];

  const { run } = await open(t);
  const [first, ...later] = await run(countGpuWork, batches);
  t.diagnostic(JSON.stringify({ first, later }));
  assert.ok(first.pipelines > 0 && first.uploaded > 100_000, "the probes missed the shaders or the weights");
  for (const [at, counts] of later.entries()) {
    const texts = batches[at + 1];
    const what = `a batch of ${texts.length}: ${JSON.stringify(counts)}`;
    assert.ok(counts.dispatches > 0 && counts.dispatches <= 36, what);
    assert.equal(counts.readBacks, 1, what);
    assert.equal(counts.pipelines, 0, what);
    // Room for a 32-bit id for each character, and for the tensors' shapes. The smallest GRU matrix is 12 kB.
    assert.ok(counts.uploaded <= 4 * texts.join("").length + 4096, what);
  }
});
