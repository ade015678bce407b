// Counts what is left behind. benches/widget.mjs does the same at full scale, and prints the bytes.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { launch, newPage } from "../support/index.mjs";
import { form, host, questions, tag } from "./harness.mjs";
import { analyseMany, holdings, mountAndUnmount, watchResources } from "./memory.mjs";

let browser;
before(async () => (browser = await launch()));
after(() => browser?.close());

async function open(t, html) {
  const { page } = await newPage(t, browser);
  await page.addInitScript(watchResources);
  await page.goto((await host(t, html)).url);
  await page.evaluate(async () => void (await window.peerhint.widget?.ready()));
  return page;
}

async function counts(page) {
  const { nodes, listeners, intervals, wasmInstances } = await holdings(page);
  return { nodes, listeners, intervals, wasmInstances };
}

test("500 mounts and unmounts leave no node, listener or timer", async (t) => {
  const page = await open(t, form({ head: tag('data-fields="textarea, [contenteditable]"'), fields: "" }));
  await mountAndUnmount(page, 5);
  const start = await counts(page);
  await mountAndUnmount(page, 500);
  assert.deepEqual(await counts(page), { ...start, intervals: 0 });
});

test("2,000 analyses leave no node, listener or timer", async (t) => {
  const page = await open(t, form());
  await analyseMany(page, 0, 10);
  const start = await counts(page);
  await analyseMany(page, 10, 2000);
  // The same text again, so that the hint has the same nodes.
  await analyseMany(page, 9, 1);
  assert.deepEqual(await counts(page), start);
});

test("detach leaves the page as it was, and frees the model", async (t) => {
  const fields = `${questions(2)}<peer-hint for="c2"></peer-hint><peer-summary></peer-summary>`;
  const page = await open(t, form({ head: tag("data-manual"), fields }));
  const markup = () => page.evaluate(() => document.body.innerHTML);
  const cycle = () =>
    page.evaluate(async () => {
      document.querySelector("#c1").value = "The tests are missing.";
      const widget = window.peerhint.attach({ fields: "textarea" });
      await new Promise((done) => document.addEventListener("peerhint-result", done, { once: true }));
      widget.refresh();
      widget.detach();
    });
  const original = await markup();
  await cycle();
  const start = await counts(page);
  for (let n = 0; n < 5; n++) await cycle();
  // The one instance that stays runs `coach`.
  assert.deepEqual(await counts(page), { ...start, intervals: 0, wasmInstances: 1 });
  assert.equal(await markup(), original);
});
