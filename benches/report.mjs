// Times the report on a large made-up class: writing it, opening it, using it, and building it on the drop page.
//
//   node benches/report.mjs [--comments 100000] [--bin peerhint] [--pkg DIR]
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { parse } from "csv-parse/sync";
import { capture } from "../scripts/lib/programs.mjs";
import { committedPackage, root } from "../scripts/lib/project.mjs";
import { csv } from "../tests/browser/report-support.mjs";
import { launch, serve } from "../tests/browser/support/index.mjs";

const { values } = parseArgs({
  options: {
    comments: { type: "string", default: "100000" },
    bin: { type: "string", default: "peerhint" },
    pkg: { type: "string", default: committedPackage },
  },
});
const count = Number(values.comments);
if (!Number.isInteger(count) || count < 20) throw new Error("--comments takes a whole number from 20.");

/** Each student reviews four others on five questions. A number in each sentence keeps the model's cache from helping. */
function madeUpClass() {
  const pool = parse(readFileSync(path.join(root, "examples/reviews.csv")), { columns: true, bom: true });
  const students = Math.ceil(count / 20);
  const rows = Array.from({ length: count }, (_, at) => {
    const [reviewer, review] = [Math.floor(at / 20), Math.floor(at / 5) % 4];
    const picks = [at, Math.floor(at / pool.length) + 7 * at];
    const text = picks.map((pick) => `On page ${at}: ${pool[pick % pool.length].text}`).join(" ");
    return [`s${reviewer}`, `s${(reviewer + review + 1) % students}`, `Question ${at % 5}`, 1 + ((at % 7) % 5), text];
  });
  return csv([["reviewer", "reviewee", "question", "score", "text"], ...rows]);
}

async function time(name, work) {
  const start = performance.now();
  await work();
  console.log(`${name.padEnd(36)}${(performance.now() - start).toFixed(0).padStart(7)} ms`);
}

/** In the page: from a click to the frame that shows its result. */
async function clickTime(element) {
  const start = performance.now();
  element.click();
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return performance.now() - start;
}

const folder = mkdtempSync(path.join(tmpdir(), "peerhint-bench-"));
const [input, output] = ["export.csv", "report.html"].map((name) => path.join(folder, name));
const server = await serve({ mounts: { "/pkg/": path.resolve(values.pkg) } });
const browser = await launch();
try {
  writeFileSync(input, madeUpClass());
  console.log(`${count} comments; ${cpus().length} x ${cpus()[0].model}; Chromium ${browser.version()}`);
  await time("peerhint report", () => capture(values.bin, ["report", input, "-o", output]));
  console.log(`${"size".padEnd(36)}${(statSync(output).size / 1e6).toFixed(1).padStart(7)} MB`);

  const page = await browser.newPage();
  page.setDefaultTimeout(0);
  await page.addInitScript(() => {
    window.longest = 0;
    const note = ({ duration }) => (window.longest = Math.max(window.longest, duration));
    new PerformanceObserver((list) => list.getEntries().forEach(note)).observe({ type: "longtask" });
  });
  const show = (name, ms) => console.log(`${name.padEnd(36)}${ms.toFixed(0).padStart(7)} ms`);
  await time("open", async () => {
    await page.goto(pathToFileURL(output).href);
    await page.waitForSelector("html.live");
  });
  show("longest task while opening", await page.evaluate(() => window.longest));
  show("sort the reviewers", await page.locator("#reviewers thead button").nth(5).evaluate(clickTime));
  show("show one reviewer's comments", await page.locator("#reviewers tbody button").first().evaluate(clickTime));

  await page.goto(`${server.url}/pkg/report.html`);
  await time("build on the drop page", async () => {
    await page.setInputFiles("#files", input);
    await page.waitForSelector("#results");
  });
} finally {
  await browser.close();
  await server.close();
  rmSync(folder, { recursive: true });
}
