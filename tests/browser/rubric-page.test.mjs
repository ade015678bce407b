// The rubric page, pkg/rubric.html.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { assertAccessible, ATTACK, CLASS } from "./report-support.mjs";
import { REPORTS, scoreNatively, train } from "./rubric-support.mjs";
import { CORS, pkg, serve } from "./support/index.mjs";
import { FOLDER, onDisk, shows, useSite } from "./support/site.mjs";

const open = useSite();

const { model, unexported } = train("lab", ["--method", "svr", "--score", "claim,evidence"]);
const routes = { [`${FOLDER}lab.phm`]: readFileSync(model) };

const byTotal = REPORTS.toSorted((a, b) => a.total - b.total).map(({ text }) => text);
const [WEAK, STRONG] = [byTotal[0], byTotal.at(-1)];
const [weak, strong] = scoreNatively(model, [WEAK, STRONG]).map((row) => [row.predicted_claim, row.predicted_evidence]);

const marked = (page) => page.locator(".scale [aria-current]").allTextContents();

async function write(page, draft) {
  await page.fill("#draft", draft);
  await page.locator("#criteria[aria-busy=false]").waitFor();
  return marked(page);
}

test("a picked model scores a draft as the command does, and no request carries the text", async (t) => {
  const { page, server, site, requested } = await open(t, "rubric.html");
  await shows(page, "#recipe", "peerhint rubric export");
  await page.setInputFiles("#files", model);
  await shows(page, "#unscored", "Type or paste a draft");
  assert.deepEqual(await page.locator(".criterion h3").allTextContents(), ["claim", "evidence"]);
  assert.deepEqual(await page.locator(".scale").first().locator("li").allTextContents(), ["1", "2", "3", "4"]);

  assert.notDeepEqual(weak, strong);
  assert.deepEqual(await write(page, WEAK), weak);
  assert.deepEqual(await write(page, STRONG), strong);
  assert.equal(await page.textContent("#spoken"), `claim: ${strong[0]}. evidence: ${strong[1]}.`);
  await shows(page, "#result", "An estimate, not a grade");

  const files = ["rubric-worker.js", "rubric.css", "rubric.html", "rubric.js", "wasm/core.wasm", "wasm/full.wasm"];
  assert.deepEqual(
    server.requests.map(({ method, url, body }) => [method, url, body]).sort(),
    files.map((file) => ["GET", FOLDER + file, ""]),
  );
  assert.deepEqual(
    requested.filter((url) => !files.includes(url.replace(site, ""))),
    [],
  );
});

test("a draft that cannot be scored says why, and shows no level", async (t) => {
  const { page } = await open(t, "rubric.html?model=lab.phm", { routes });
  for (const [draft, message] of [
    ["光合作用", /knows none of these words/],
    ["a".repeat(100_001), /longer than the limit/],
    ["", /Type or paste/],
  ]) {
    assert.deepEqual(await write(page, STRONG), strong);
    assert.deepEqual(await write(page, draft), []);
    assert.match(await page.textContent("#unscored"), message);
  }
});

/** Keeps each draft from the worker until `window.held.shift()()`, and lists them in `window.sent`. */
function holdDrafts() {
  Object.assign(window, { held: [], sent: [] });
  const { postMessage } = Worker.prototype;
  Worker.prototype.postMessage = function (request) {
    if (request.kind !== "score") return postMessage.call(this, request);
    window.sent.push(request.text);
    window.held.push(() => postMessage.call(this, request));
  };
}

test("only a draft at which the typing paused is scored, and an earlier one's result is never shown", async (t) => {
  async function prepare(page) {
    await page.addInitScript(holdDrafts);
    await page.clock.install({ time: 0 });
    await page.clock.pauseAt(60_000);
  }
  const { page } = await open(t, "rubric.html?model=lab.phm", { routes, prepare });
  const release = () => page.evaluate(() => window.held.shift()());
  await page.fill("#draft", "Unfinished");
  for (const draft of [WEAK, "Written while the worker was busy", STRONG]) {
    await page.fill("#draft", draft);
    await page.clock.runFor(1000);
  }
  await release();
  while ((await page.evaluate(() => window.held.length)) === 0) await page.waitForTimeout(50);
  assert.deepEqual(await marked(page), []);
  await release();
  await page.locator("#criteria[aria-busy=false]").waitFor();
  assert.deepEqual(await marked(page), strong);
  assert.deepEqual(await page.evaluate(() => window.sent), [WEAK, STRONG]);
});

test("a link cannot name a model on another origin", async (t) => {
  const other = await serve({ routes: { "/lab.phm": readFileSync(model) }, headers: CORS });
  t.after(() => other.close());
  const { page, site } = await open(t, "rubric.html");
  for (const address of [`${other.url}/lab.phm`, `${other.url.replace("http:", "")}/lab.phm`, "data:,x", "http://"]) {
    await page.goto(`${site}rubric.html?model=${encodeURIComponent(address)}`);
    await shows(page, "#problem", "not on this site");
  }
  assert.deepEqual(other.requests, []);
});

test("a file that will not do is named with the cause, and a dropped model then scores the same draft", async (t) => {
  const { page } = await open(t, "rubric.html?model=absent.phm");
  await shows(page, "#problem", "absent.phm returned HTTP status 404");
  await page.setInputFiles("#files", model);
  await write(page, STRONG);
  for (const [file, message] of [
    [unexported, /lab-private\.phm: .*peerhint rubric export/],
    [path.join(pkg, "models/svm.phm"), /svm\.phm is a hint model/],
    [CLASS, /Could not open a model from class-export\.csv/],
  ]) {
    await page.setInputFiles("#files", file);
    await shows(page, "#problem", message);
    assert.deepEqual([await page.isVisible("#recipe"), await page.isVisible("#desk")], [true, false]);
  }

  const dataTransfer = await page.evaluateHandle((base64) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], "dropped.phm"));
    return transfer;
  }, readFileSync(model, "base64"));
  await page.dispatchEvent("h1", "drop", { dataTransfer });
  await page.locator("#desk:visible #criteria[aria-busy=false] [aria-current]").first().waitFor();
  assert.deepEqual(await marked(page), strong);
  assert.equal(await page.textContent("#problem"), "");
});

test("opened from disk, the page says to serve it", async (t) => {
  const { page } = await open(t, onDisk("rubric.html"));
  await page.setInputFiles("#files", model);
  await shows(page, "#problem", "Serve this folder over HTTP");
});

test("names stay text, and the page passes axe-core, empty and full, light at 320 px and dark at 1280 px", async (t) => {
  const levels = { weak: "<b>weak</b>", fair: "fair".repeat(20), strong: "<img src=x>" };
  const rows = [["text", ATTACK], ...REPORTS.map(({ text, band }) => [text, levels[band]])];
  const options = ["--method", "svr", "--score", ATTACK, "--levels", Object.values(levels).join()];
  const buffer = readFileSync(train("marked-up", options, { rows }).model);

  for (const [colorScheme, width] of [
    ["light", 320],
    ["dark", 1280],
  ]) {
    const { page } = await open(t, "rubric.html", { context: { colorScheme, viewport: { width, height: 900 } } });
    await assertAccessible(page);
    await page.setInputFiles("#files", { name: "<i>own.phm", mimeType: "application/octet-stream", buffer });
    assert.deepEqual(await write(page, STRONG), [levels.strong]);
    assert.equal(await page.textContent(".criterion h3"), ATTACK);
    assert.equal(await page.textContent("#model"), "Model: <i>own.phm");
    assert.equal(await page.locator("main :is(b, i, img, script)").count(), 0);
    await assertAccessible(page);
  }
});

test("the report page says that a rubric model is of the wrong kind", async (t) => {
  const { page } = await open(t, "report.html");
  await page.setInputFiles("#files", [CLASS, model]);
  await shows(page, "#problem", "lab.phm is a rubric model. This page needs a hint model");
  assert.ok(await page.isHidden("#working"));
});
