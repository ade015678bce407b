// Prints the model card's table of results, from the CPU engine in Chromium.
//
//   PEERHINT_DATA=DIR node benches/accuracy.mjs [MODEL.phm ...]     by default the package's two models
import { readFileSync } from "node:fs";
import path from "node:path";
import { launch } from "../tests/browser/support/browser.mjs";
import { pkg } from "../tests/browser/support/paths.mjs";
import { serve } from "../tests/browser/support/server.mjs";
import { measure, tableRows } from "./accuracy/measures.mjs";

const data = process.env.PEERHINT_DATA;
if (!data) throw new Error("Set PEERHINT_DATA to the data folder that docs/model-card.md describes.");
const given = process.argv.slice(2);
const models = given.length > 0 ? given : ["han", "svm"].map((name) => path.join(pkg, `models/${name}.phm`));

const server = await serve({ routes: Object.fromEntries(models.map((file, at) => [`/${at}.phm`, readFileSync(file)])) });
const browser = await launch();
try {
  const page = await browser.newPage();
  await page.goto(server.url);
  const columns = [];
  for (const at of models.keys()) {
    const analyze = (/** @type {string[]} */ texts) =>
      page.evaluate(
        async ({ index, model, texts }) => {
          const detector = await (await import(index)).load({ model, engine: "cpu" });
          const analyses = await detector.analyzeAll(texts);
          detector.dispose();
          return analyses.map((/** @type {{ labels: {}, reason?: string }} */ { labels, reason }) => ({ labels, reason }));
        },
        { index: "/pkg/index.js", model: `/${at}.phm`, texts },
      );
    columns.push(await measure(analyze, data));
  }
  console.log(`| Percent | ${models.map((file) => path.basename(file, ".phm")).join(" | ")} |`);
  console.log([`|${" --- |".repeat(models.length + 1)}`, ...tableRows(columns)].join("\n"));
} finally {
  await browser.close();
  await server.close();
}
