// The demo, served and as a single file, and how the site's pages look.
import assert from "node:assert/strict";
import { copyFileSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { pkg } from "./support/index.mjs";
import { FOLDER, expectHints, hinted, onDisk, shows, useSite } from "./support/site.mjs";

const open = useSite({ webgpu: true });

const choose = (page, name) => page.getByRole("radio", { name, exact: true }).click();
const isChosen = (page, name) => page.getByRole("radio", { name, exact: true }).isChecked();
const withoutWebgpu = (page) => page.addInitScript(() => delete Navigator.prototype.gpu);

test("each example comment earns the hint that its button promises", async (t) => {
  const { page } = await open(t, "");
  // The two examples of a question differ in their state, so neither passes on the other's hint.
  for (const [name, id, state] of [
    ["A problem and a fix", "method", "[problem=yes][suggestion=yes]:not([next])"],
    ["A problem with no fix", "method", "[problem=yes][next=add-fix]"],
    ["“Nothing is missing”", "results", "[problem=no]:not([next])"],
    ["Indirect criticism", "results", "[problem=yes]"],
    ["Vague praise", "conclusion", "[praise=yes][next=be-specific]"],
    ["A harsh remark", "conclusion", "[harsh=yes][next=rephrase]"],
  ]) {
    await page.getByRole("button", { name }).click();
    await hinted(page, id, state);
  }
  await shows(page, "peer-summary", "3 comments");

  await page.getByRole("button", { name: "Clear" }).click();
  await hinted(page, "conclusion", ":not([problem]):not([next])");
  await page.getByRole("radiogroup", { name: "Score for the results" }).getByRole("radio", { name: "1" }).click();
  await hinted(page, "results", "[next=name-problem]");
});

test("the demo asks only for its own few files, and typing and submitting ask for nothing", async (t) => {
  const { page, site, requested } = await open(t, "");
  await expectHints(page);
  await page.getByRole("button", { name: "Submit review" }).click();
  await shows(page, "#outcome", "nothing was sent");
  const files = ["", "demo.css", "demo.js", "models/han.phm", "wasm/core.wasm"];
  assert.deepEqual(
    requested.sort(),
    files.map((file) => site + file),
  );
});

test("the site is whole: its pages link only to files that it has, and it has .nojekyll", async (t) => {
  const { page, site } = await open(t, "");
  const inMenu = ["index.html", "setup.html", "report.html", "rubric.html"];
  for (const file of ["index.html", "setup.html", "rubric.html", "benchmark.html"]) {
    const expected = file === "index.html" ? [...inMenu, "benchmark.html"] : inMenu;
    await page.goto(site + file);
    const links = await page.evaluate(() => [...document.links].map(({ href }) => href));
    assert.deepEqual(new Set(links), new Set(expected.map((name) => site + name)));
    for (const link of new Set(links)) assert.equal((await fetch(link)).status, 200, link);
  }
  assert.ok(existsSync(path.join(pkg, ".nojekyll")));
});

test("the switches change the model and the engine, and say which is running", async (t) => {
  const { page, site, requested } = await open(t, "");
  await shows(page, "#running", "HAN on the CPU");
  await hinted(page, "method", "[harsh]");
  await choose(page, "SVM");
  await shows(page, "#running", "SVM on the CPU");
  // The SVM has no such label.
  await hinted(page, "method", "[problem]:not([harsh])");

  await choose(page, "WebGPU");
  await shows(page, "#running", "SVM on WebGPU");
  assert.ok(requested.includes(`${site}wasm/webgpu.wasm`));
  await expectHints(page);
  await choose(page, "CPU");
  await shows(page, "#running", "SVM on the CPU");
});

test("a choice that cannot run is explained and undone, and hints carry on", async (t) => {
  const routes = { [`${FOLDER}models/svm.phm`]: { status: 404 } };
  const { page } = await open(t, "", { routes, prepare: withoutWebgpu });
  await shows(page, "#running", "HAN on the CPU");
  for (const [name, message, restored] of [
    ["WebGPU", "WebGPU is not available in this browser", "Auto"],
    ["SVM", "svm.phm returned HTTP status 404", "HAN"],
  ]) {
    await choose(page, name);
    await shows(page, "#refusal", message);
    await shows(page, "#running", "HAN on the CPU");
    assert.ok(await isChosen(page, restored));
  }
  await expectHints(page);
});

test("the single file works alone in a folder, with no request", async (t) => {
  const folder = mkdtempSync(path.join(tmpdir(), "peerhint-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const file = path.join(folder, "demo.html");
  copyFileSync(path.join(pkg, "peerhint-demo.html"), file);

  const { href } = pathToFileURL(file);
  const { page, requested } = await open(t, href);
  await expectHints(page);
  await choose(page, "SVM");
  await shows(page, "#running", "SVM on the CPU");
  await choose(page, "WebGPU");
  await shows(page, "#refusal", "not available in this single file");
  assert.ok(await isChosen(page, "Auto"));
  assert.deepEqual(requested, [href]);
  assert.equal(await page.evaluate(() => document.links.length), 0);
});

test("index.html opened from disk points to the single file", async (t) => {
  const { page } = await open(t, onDisk("index.html"));
  await shows(page, "#fault", "use the single-file demo");
});

test("the demo's tag has this site's address once it is published, and a stand-in until then", async (t) => {
  const published = "https://school.example/hints/";
  const { page } = await open(t, "", { context: { permissions: ["clipboard-read", "clipboard-write"] } });
  await page.getByRole("button", { name: "Copy the tag" }).click();
  await shows(page, "#copied", "Copied");
  assert.match(
    await page.evaluate(() => navigator.clipboard.readText()),
    /^<script defer src="https:\/\/your-site\.example\//,
  );
  assert.ok(await page.isVisible("#stand-in"));

  await page.route(`${published}**`, (route) =>
    route.fulfill({ path: path.join(pkg, route.request().url().slice(published.length)) }),
  );
  await page.goto(`${published}index.html`);
  await shows(page, "#snippet", `src="${published}peerhint.js"`);
  assert.ok(await page.isHidden("#stand-in"));
});

/** Brings each page to its fullest: every hint, notice and folded part showing. */
const FILL = {
  async "index.html"(page) {
    for (const name of ["A problem and a fix", "Nothing is missing", "A harsh remark"])
      await page.getByRole("button", { name }).click();
    await choose(page, "WebGPU");
    await shows(page, "#refusal", "not available");
    await shows(page, "peer-summary", "3 comments");
  },
  async "setup.html"(page) {
    await page.getByLabel("After a harsh remark").fill("w".repeat(400));
    await hinted(page, "second", "[next=rephrase]");
  },
};

for (const [file, fill] of Object.entries(FILL)) {
  test(`${file} passes axe-core and never scrolls sideways, light at 320 px and dark at 1280 px`, async (t) => {
    const { page } = await open(t, file, { prepare: withoutWebgpu });
    await hinted(page, file === "index.html" ? "method" : "first", "[problem]");
    await fill(page);
    await page.locator("summary").click();
    await page.evaluate(axe.source);

    for (const [colorScheme, width] of [
      ["light", 320],
      ["dark", 1280],
    ]) {
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize({ width, height: 900 });
      // The widget follows the page's colours. The setup page's preview stays light.
      if (colorScheme === "dark" && file === "index.html") await page.locator("peer-summary .dark").waitFor();
      const { violations } = await page.evaluate(() => window.axe.run({ rules: { "target-size": { enabled: true } } }));
      assert.deepEqual(
        violations.map(({ id, nodes }) => [colorScheme, id, nodes.map(({ html }) => html)]),
        [],
      );
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
    }
  });
}
