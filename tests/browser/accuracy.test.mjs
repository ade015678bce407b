// The shipped models against their model card. It needs the data folder.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { measure, tableRows } from "../../benches/accuracy/measures.mjs";
import { useChromium } from "./support/api.mjs";
import { root } from "./support/index.mjs";

const { PEERHINT_DATA } = process.env;
const open = useChromium();

async function analyzeAll({ load }, { model, texts }) {
  const detector = await load({ model, engine: "cpu" });
  return (await detector.analyzeAll(texts)).map(({ labels, reason }) => ({ labels, reason }));
}

test("the shipped models give the published figures", { skip: !PEERHINT_DATA && "no PEERHINT_DATA" }, async (t) => {
  const { run } = await open(t);
  const columns = [];
  for (const model of ["han", "svm"]) {
    const figures = await measure((texts) => run(analyzeAll, { model, texts }), PEERHINT_DATA);
    // Level with scikit-learn and PyTorch, whatever the card says.
    assert.ok(figures["problem, Expertiza, all rows"] >= 84.5, model);
    assert.ok(figures["problem, Expertiza, agreed rows"] >= 89.5, model);
    columns.push(figures);
  }
  const card = readFileSync(path.join(root, "docs/model-card.md"), "utf8").split(/\r?\n/);
  assert.deepEqual(
    tableRows(columns).filter((row) => !card.includes(row)),
    [],
    "these rows are not in docs/model-card.md",
  );
});
