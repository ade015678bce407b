// The drop page, pkg/report.html.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";
import { parse } from "csv-parse/sync";
import { assertAccessible, ATTACK, CLASS, csv, peerhint, scratch } from "./report-support.mjs";
import { launch, newPage, pkg, root, serve } from "./support/index.mjs";

const SVM = path.join(pkg, "models", "svm.phm");

let browser;
before(async () => (browser = await launch({ webgpu: true })));
after(() => browser.close());

async function open(t, { context, ...site } = {}) {
  const server = await serve(site);
  t.after(() => server.close());
  const opened = await newPage(t, browser, { serviceWorkers: "block", ...context });
  opened.page.setDefaultTimeout(300_000);
  await opened.page.goto(`${server.url}/pkg/report.html`);
  return { ...opened, server, file: scratch(t) };
}

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const read = (file) => readFileSync(file, "utf8");

async function ready(page) {
  await page.locator("#results:visible, #problem p").first().waitFor();
  assert.equal(await page.locator("#problem").textContent(), "");
}

async function give(page, ...files) {
  await page.setInputFiles("#files", files);
  await ready(page);
}

async function save(page, selector) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click(selector)]);
  return read(await download.path());
}

const many = (count) =>
  csv([["text"], ...Array.from({ length: count }, (_, n) => [`The tests for part ${n} are missing and it fails.`])]);

test("the page writes the very files that the command writes, and sends nothing", async (t) => {
  const { page, server, file, errors } = await open(t);
  const requests = [];
  page.context().on("request", (request) => requests.push(request.url()));
  await give(page, CLASS);
  await page.getByText("Columns and options").click();
  await page.getByLabel("Compare groups by").selectOption("round");
  await page.getByLabel("Maximum score").fill("5");
  await page.getByLabel("Minimum score").fill("1");
  await press(page, "Update the report");
  await ready(page);

  const outputs = ["-o", file("html"), "--csv", file("csv"), "--norms", file("norms")];
  peerhint("report", CLASS, ...outputs, "--compare", "round", "--max-score", "5", "--min-score", "1");
  assert.equal(await save(page, "#save-reviewers"), read(file("csv")));
  assert.equal(await save(page, "#save-norms"), read(file("norms")));
  assert.ok((await save(page, "#save-report")) === read(file("html")), "the reports differ");

  const report = page.frameLocator("iframe");
  await report.getByRole("link", { name: "Reviewers", exact: true }).click();
  await report.locator("#reviewers:target").waitFor({ timeout: 30_000 });
  await report.getByRole("button", { name: "student03" }).click();
  assert.equal(await report.locator("#comments [role=status]").textContent(), "16 comments");

  const own = /^\/pkg\/(report\.(html|css|js)|report-worker\.js|wasm\/(core|full)\.wasm|models\/han\.phm)$/;
  assert.deepEqual(
    server.requests.filter(({ method, url, body }) => method !== "GET" || body !== "" || !own.test(url)),
    [],
  );
  assert.deepEqual([requests.filter((url) => !url.replace(/^blob:/, "").startsWith(server.url)), errors], [[], []]);
});

test("a dropped file of only comments, with a model of its own, matches the command too", async (t) => {
  const { page, file } = await open(t);
  const text = "text\nThe résumé is great 😀. The chart is missing.\nNo\n";
  await page.setInputFiles("#files", SVM);
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "plain.csv"));
    return transfer;
  }, text);
  await page.dispatchEvent("h1", "drop", { dataTransfer });
  await ready(page);
  assert.equal(
    await save(page, "#save-report"),
    peerhint("report", file("plain.csv", text), "-o", "-", "--model", SVM),
  );
  assert.equal(await page.locator("#save-reviewers:visible, #save-norms:visible").count(), 0);
});

test("an ambiguous file is settled with a click, and a bad one names its row", async (t) => {
  const { page, file } = await open(t);
  const alert = page.getByRole("alert");
  await page.setInputFiles("#files", file("odd.csv", "von,Anmerkung\nr1,The chart is missing.\n"));
  await alert.getByRole("button", { name: "Anmerkung" }).click();
  await ready(page);

  await page.setInputFiles("#files", file("bad.csv", 'reviewer,text\nr1,Fine.\nr2,"Never closed\n'));
  await alert.getByText(/bad\.csv: row 3/).waitFor();
  assert.ok(await page.locator("#results").isHidden());

  await page.setInputFiles("#files", [CLASS, file("course.phm", "not a model")]);
  await alert.getByText(/Could not open a model/).waitFor();
  await press(page, "Use the default model");
  await ready(page);
});

test("progress shows while the worker runs, and Cancel ends it", async (t) => {
  const { page, file } = await open(t);
  const started = page.waitForEvent("worker");
  await page.setInputFiles("#files", file("many.csv", many(300_000)));
  const closed = (await started).waitForEvent("close");
  await page.waitForFunction(() => document.querySelector("progress").value > 0);
  assert.match(await page.locator("#done").textContent(), /of 300,000, on the CPU/);
  await press(page, "Cancel");
  await closed;
  assert.equal(await page.locator("#results:visible, #working:visible").count(), 0);
});

/** Runs in the worker first: the CPU seems slow and the adapter real, and the work waits for the GPU to be ready. */
const FAST_GPU = `
  import { fakeClock, nextTimer, until, watchGpu } from "/support/probes.mjs";
  fakeClock({ cpu: 200, webgpu: 1 });
  const gpu = watchGpu({ adapter: "hardware" });
  const { postMessage } = MessagePort.prototype;
  MessagePort.prototype.postMessage = async function (message) {
    await nextTimer(gpu.dispatches > 0 ? 1000 : 100);
    await until(() => gpu.adapterAnswers === 0 || gpu.dispatches > 0);
    postMessage.call(this, message);
  };`;

test("a large file moves to a faster GPU, and the report is the same", async (t) => {
  const { page, file } = await open(t, {
    mounts: { "/support/": path.join(root, "tests/browser/support") },
    routes: {
      "/rig.js": FAST_GPU,
      "/pkg/report-worker.js": `import "/rig.js";\n${read(path.join(pkg, "report-worker.js"))}`,
    },
  });
  await give(page, file("many.csv", many(12_000)), SVM);
  assert.match(await page.locator("#done").textContent(), /on the GPU/);
  const expected = peerhint("report", file("many.csv"), "-o", "-", "--model", SVM);
  assert.ok((await save(page, "#save-report")) === expected, "the reports differ");
});

test("tags given by keyboard measure the model, outlast a new report, and train a course model", async (t) => {
  const { page, file } = await open(t);
  const answers = new Map([
    ["The chart is missing.", "y"],
    ["The tests are missing and the build does not work.", "n"],
    ["Great essay, I really enjoyed it.", "n"],
    ["=SUM(A1) The introduction is great.", "n"],
    [`This is the text that I saw: ${ATTACK}`, "s"],
  ]);
  const texts = [...answers.keys(), "The chart is missing.", "Yes"];
  await give(page, file("few.csv", csv([["text"], ...texts.map((text) => [text])])));
  await page.getByLabel("Check the model").check();
  const shown = () => page.locator("#comment").textContent();

  const first = await shown();
  await page.keyboard.press("y");
  assert.notEqual(await shown(), first);
  await page.keyboard.press("u");
  assert.equal(await shown(), first);
  for (let turn = 0; turn < answers.size; turn++) await page.keyboard.press(answers.get(await shown()) ?? "s");
  assert.equal(await page.locator("#ask").textContent(), "There are no more comments to tag.");

  const agreed = /problem: 75% \(likely 30–95%\) It agreed on 3 of the 4 .* yes to 1 of your noes/;
  await page.getByText(agreed).waitFor();
  await give(page, file("few.csv"));
  const tags = await save(page, "#save-tags");
  assert.deepEqual(parse(tags, { bom: true }).sort(), [
    ["'=SUM(A1) The introduction is great.", "0"],
    ["Great essay, I really enjoyed it.", "0"],
    ["The chart is missing.", "1"],
    ["The tests are missing and the build does not work.", "0"],
    ["text", "problem"],
  ]);
  assert.equal(await page.evaluate(() => window.hacked), undefined);

  peerhint("train", file("tags.csv", tags), "-o", file("course.phm"));
  await give(page, file("course.phm"));
  assert.match(await save(page, "#save-report"), /the model <bdi>course\.phm/);
});

for (const [colorScheme, width] of [
  ["light", 1280],
  ["dark", 320],
]) {
  test(`every view passes axe-core, ${colorScheme} at ${width} px`, async (t) => {
    const { page } = await open(t, { context: { colorScheme, viewport: { width, height: 900 } } });
    await assertAccessible(page);
    await press(page, "Try an example class");
    await ready(page);
    await page.getByText("Columns and options").click();
    await assertAccessible(page);
    await page.getByLabel("Check the model").check();
    await page.keyboard.press("y");
    await page.locator("#agreement strong").waitFor();
    await assertAccessible(page);
  });
}

test("what students download holds none of the report", () => {
  const holdsReport = (name) => readFileSync(path.join(pkg, name)).includes("Against peers");
  assert.deepEqual(["wasm/full.wasm", "wasm/core.wasm", "peerhint.js"].map(holdsReport), [true, false, false]);
});
