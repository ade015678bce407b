// Runs peerhint beside onnxruntime-web and transformers.js, in one Chromium, on the same comments.
//
//   npm run bench -- [COMMENTS.csv] [--count 400] [--pkg DIR] [--model FILE.phm]
import { readFileSync } from "node:fs";
import { cpus } from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { committedPackage, root } from "../scripts/lib/project.mjs";
import { setUpChromium, setUpPackages } from "../scripts/lib/setup.mjs";
import { contenders } from "./peers/contenders.mjs";
import { setUpPeers } from "./peers/setup.mjs";

/** The time to a first result is the median of this many visits, each with an empty cache. */
const VISITS = 3;

/** With these a page's clock ticks in 5 microseconds, not 100. */
const ISOLATED = { "cross-origin-opener-policy": "same-origin", "cross-origin-embedder-policy": "require-corp" };

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    count: { type: "string", default: "400" },
    model: { type: "string" },
    pkg: { type: "string", default: committedPackage },
  },
});
const count = Number(values.count);
if (!Number.isInteger(count) || count < 1) throw new Error("--count takes a whole number above zero.");
const pkg = path.resolve(values.pkg);

setUpPackages();
await setUpChromium();
const peers = await setUpPeers();
// These need the packages that may only just have been installed.
const { launch, serve } = await import("../tests/browser/support/index.mjs");
const { pickComments } = await import("./peers/comments.mjs");

const comments = await pickComments(positionals[0] ?? path.join(root, "corpus/cases.csv"), count, pkg);
const server = await serve({
  headers: ISOLATED,
  mounts: {
    "/pkg/": pkg,
    "/bench/": path.join(root, "benches/peers"),
    "/peers/": peers.packages,
    "/models/": peers.models,
  },
  routes: { "/model.phm": readFileSync(values.model ?? path.join(pkg, "models/han.phm")) },
});
const browser = await launch();
try {
  const results = {};
  for (const name of Object.keys(contenders)) results[name] = await benchmark(name);
  report(results);
} finally {
  await browser.close();
  await server.close();
}

async function benchmark(name) {
  console.error(`Running ${name}`);
  const firsts = [];
  let times;
  for (let visit = 1; visit <= VISITS; visit++) {
    const page = await browser.newPage();
    await page.goto(server.url);
    const harness = await page.evaluateHandle(() => import("/bench/measure.mjs"));
    server.requests.length = 0;
    firsts.push(await harness.evaluate(({ start }, args) => start(...args), [name, comments.warmUp[0]]));
    if (visit === VISITS) times = await harness.evaluate(({ measure }, texts) => measure(texts), comments);
    await page.close();
  }
  const mean = times.reduce((sum, time) => sum + time) / times.length;
  return { mean, median: median(times), first: median(firsts), megabytes: (await gzippedDownload()) / 1e6 };
}

/** The size of each file that the latest visit fetched. */
async function gzippedDownload() {
  let total = 0;
  for (const file of new Set(server.requests.map((request) => request.path))) {
    const response = await fetch(server.url + file);
    if (response.status === 200) total += gzipSync(await response.arrayBuffer()).length;
  }
  return total;
}

function median(numbers) {
  const sorted = numbers.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

function report(results) {
  const columns = {
    mean: "Mean, ms",
    median: "Median, ms",
    first: "First result, ms",
    megabytes: "Download, MB gzipped",
  };
  const round = (number) => Number(number.toPrecision(3));
  const row = (cells) => console.log(`| ${cells.join(" | ")} |`);

  console.log(
    `\n${comments.timed.length} comments of ${Math.round(comments.meanWords)} words on average, one at a time.`,
  );
  console.log(`Chromium ${browser.version()}, one thread of ${cpus()[0]?.model}. Ratios are to peerhint.\n`);
  row(["", ...Object.values(columns)]);
  row(["---", ...Object.keys(columns).map(() => "---")]);
  for (const [name, result] of Object.entries(results)) {
    const ratio = (key) => (name === "peerhint" ? "" : ` (${round(result[key] / results.peerhint[key])}x)`);
    row([name, ...Object.keys(columns).map((key) => round(result[key]) + ratio(key))]);
  }
}
