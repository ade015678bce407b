// The widget's cost to its host page: the longest main-thread task while typing, and memory over a long visit.
//
//   node benches/widget.mjs [typing] [memory] [--pkg DIR]
import { readFileSync } from "node:fs";
import { cpus } from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { committedPackage } from "../scripts/lib/project.mjs";
import { setUpChromium, setUpPackages } from "../scripts/lib/setup.mjs";

/** Milliseconds. Browsers call anything over this a long task. */
const LONG_TASK = 50;
const WORDS = 5000;
const FIELDS = 40;
/** Bytes of growth that still count as flat: the compiler keeps optimising, and an allocator may take another page. */
const SLACK = 256 * 1024;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { pkg: { type: "string", default: committedPackage } },
});
const pkg = path.resolve(values.pkg);
const parts = { typing: benchmarkTyping, memory: benchmarkMemory };
const chosen = positionals.length > 0 ? positionals : Object.keys(parts);
if (!chosen.every((name) => Object.hasOwn(parts, name))) throw new Error("The parts are typing and memory.");

setUpPackages();
await setUpChromium();
// These need the packages that may only just have been installed.
const { launch, serve } = await import("../tests/browser/support/index.mjs");
const { PRAISE, STANDARD, form, questions, tag } = await import("../tests/browser/widget/harness.mjs");
const { analyseMany, holdings, mountAndUnmount, watchResources } = await import("../tests/browser/widget/memory.mjs");

const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);
const heading = (...cells) => [cells, cells.map(() => "---")].forEach((line) => row(...line));
const misses = [];

const server = await serve({ mounts: { "/pkg/": pkg } });
const browser = await launch();
try {
  console.log(`Chromium ${browser.version()} on ${cpus()[0]?.model}.`);
  const script = gzipSync(readFileSync(path.join(pkg, "peerhint.js")), { level: 9 });
  console.log(`peerhint.js is ${(script.length / 1000).toFixed(1)} kB gzipped.\n`);
  for (const name of chosen) await parts[name]();
} finally {
  await browser.close();
  await server.close();
}
console.log(misses.length > 0 ? `\nMissed: ${misses.join("; ")}.` : "\nAll within limits.");
process.exitCode = misses.length > 0 ? 1 : 0;

async function open(html) {
  server.routes["/"] = html;
  const page = await browser.newPage();
  await page.addInitScript(watchResources);
  await page.goto(server.url);
  await page.evaluate(async () => void (await window.peerhint?.widget.ready()));
  return page;
}

/** Paragraphs in which no two sentences are alike, so that the detector's cache does not flatter the first analysis. */
function longComment() {
  const parts = "introduction method diagram table summary proof appendix survey interface conclusion".split(" ");
  const views = ["is clear and well argued", "is missing a source", "could use an example", "was hard to follow"];
  const sentences = [];
  for (let n = 0, words = 0; words < WORDS; n++) {
    sentences.push(
      `The ${parts[n % 10]} that follows the ${parts[Math.floor(n / 40) % 10]} ${views[Math.floor(n / 10) % 4]} on page ${n}.`,
    );
    words += sentences.at(-1).split(" ").length;
  }
  return sentences.map((sentence, n) => sentence + (n % 8 === 7 ? "\n" : " ")).join("");
}

/** The page's longest task during `work`, in milliseconds: by the clock, and in CPU time, which a busy machine inflates less. */
async function longestTask(page, work) {
  await browser.startTracing(page, { categories: ["toplevel"] });
  await work();
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  const threads = traceEvents
    .filter(({ args }) => args?.name === "CrRendererMain")
    .map(({ pid, tid }) => `${pid} ${tid}`);
  const tasks = traceEvents.filter(
    ({ name, pid, tid }) => name.endsWith("RunTask") && threads.includes(`${pid} ${tid}`),
  );
  if (tasks.length === 0) throw new Error("The trace holds no main-thread tasks. Chromium may have renamed them.");
  const longest = (key) => tasks.reduce((most, task) => Math.max(most, task[key] ?? 0), 0) / 1000;
  return { clock: longest("dur"), cpu: longest("tdur") };
}

async function benchmarkTyping() {
  console.log(`Longest main-thread task, in ms (CPU time), with a ${WORDS}-word comment in a form of ${FIELDS}:\n`);
  heading("Editor", "Text arrives", "Typing", "Typing, no widget");
  for (const editor of ["textarea", "TinyMCE 8"]) {
    const [hinted, bare] = [await typeInto(editor, tag(STANDARD)), await typeInto(editor, "")];
    const show = ({ clock, cpu }) => `${clock.toFixed(1)} (${cpu.toFixed(1)})`;
    row(editor, show(hinted.arrival), show(hinted.typing), show(bare.typing));
    if (hinted.typing.clock > LONG_TASK) misses.push(`a long task while typing in ${editor}`);
  }
}

async function typeInto(editor, head) {
  const page = await open(form({ head, fields: questions(FIELDS).replaceAll("</textarea>", `${PRAISE}</textarea>`) }));
  let input = page.locator("#c1");
  if (editor !== "textarea") {
    await page.addScriptTag({ url: "/node_modules/tinymce8/tinymce.min.js" });
    await page.evaluate(async () => void (await window.tinymce.init({ selector: "#c1", license_key: "gpl" })));
    input = page.frameLocator("#c1_ifr").locator("body");
  }
  await page.waitForTimeout(1500);
  await page.evaluate(() => {
    window.results = 0;
    document.addEventListener("peerhint-result", () => window.results++);
  });

  const arrival = await longestTask(page, async () => {
    await page.evaluate((text) => {
      const body = window.tinymce?.get("c1").getBody();
      if (body) body.innerHTML = text.replace(/.+/g, "<p>$&</p>");
      else document.querySelector("#c1").value = text;
    }, longComment());
    await page.waitForTimeout(2000);
  });
  await input.press("ControlOrMeta+End");
  await page.waitForTimeout(1000);

  const phrases = [
    "The last chart ",
    "has no units, ",
    "so I could not ",
    "read it. ",
    "You should ",
    "label the axes. ",
  ];
  const typing = await longestTask(page, async () => {
    for (const phrase of phrases) {
      await page.keyboard.type(phrase, { delay: 60 });
      // Long enough for the hint, and then the summary.
      await page.waitForTimeout(1200);
    }
  });
  const results = await page.evaluate(() => window.results);
  if (head && results <= phrases.length)
    throw new Error(`Only ${results} hints were drawn, so the figures would be too low.`);
  await page.close();
  return { arrival, typing };
}

async function benchmarkMemory() {
  console.log("\nMemory after garbage collection:\n");
  heading("After", "JS heap, kB", "Wasm, kB", "DOM nodes", "Listeners");

  // The first stage fills the detector's cache of sentences, which is bounded.
  const typed = await open(form());
  await growth(typed, "analyses", [10_000, 20_000, 30_000], (from, count) => analyseMany(typed, from, count));
  const mounted = await open(form({ head: tag('data-fields="textarea, [contenteditable]"'), fields: "" }));
  await growth(mounted, "mounts", [100, 350, 600], (_, count) => mountAndUnmount(mounted, count));
}

async function growth(page, what, stages, work) {
  const samples = [];
  for (const [index, total] of stages.entries()) {
    const done = stages[index - 1] ?? 0;
    await work(done, total - done);
    const sample = await holdings(page);
    samples.push(sample);
    const kilobytes = [sample.heapBytes, sample.wasmBytes].map((bytes) => Math.round(bytes / 1000));
    row(`${total.toLocaleString("en")} ${what}`, ...kilobytes, sample.nodes, sample.listeners);
  }
  // A hint has a few more or fewer nodes with each text.
  for (const [key, slack] of Object.entries({ heapBytes: SLACK, wasmBytes: SLACK, nodes: 20, listeners: 0 })) {
    if (samples.at(-1)[key] > samples[0][key] + slack) misses.push(`${key} grew over ${what}`);
  }
  await page.close();
}
