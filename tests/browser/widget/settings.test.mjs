// What an instructor or developer can set.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { pkg, root } from "../support/index.mjs";
import { FIX, PRAISE, PROBLEM, STANDARD } from "./harness.mjs";
import { attachWatched, form, heard, hint, questions, seen, summary, tag, useWidget, write } from "./harness.mjs";

const open = useWidget();

const models = ({ requests }) => requests.map((request) => request.path).filter((name) => name.endsWith(".phm"));

test("the module can be imported with no DOM, and the manual lists every message", async () => {
  const { defaultMessages } = await import(pathToFileURL(path.join(pkg, "widget.js")));
  const manual = readFileSync(path.join(root, "docs", "widget.md"), "utf8");
  for (const [key, message] of Object.entries(defaultMessages)) {
    assert.ok(manual.includes(`| \`${key}\` | ${message.one ?? message}`), key);
  }
});

test("the model and engine are set by attribute, and can change while the page is open", async (t) => {
  const { page, server, complaints } = await open(
    t,
    form({ head: tag(`${STANDARD} data-model="svm" data-engine="cpu"`) }),
  );
  await write(page, "c1", PROBLEM, "[problem=yes]:not([harsh])");
  assert.deepEqual(models(server), ["/pkg/models/svm.phm"]);

  const change = (options) =>
    page.evaluate((changes) => {
      window.peerhint.widget.configure(changes);
      return window.peerhint.widget.ready().then(
        ({ method, engine }) => `${method} ${engine}`,
        ({ code }) => code,
      );
    }, options);
  assert.equal(await change({ model: "han" }), "han cpu");
  await hint(page, "c1", "[problem=yes][harsh]");
  const useOld = () => window.heard.ready[0].detector.analyze("").catch(({ code }) => code);
  assert.equal(await page.evaluate(useOld), "disposed");

  await page.evaluate(() => delete Navigator.prototype.gpu);
  assert.equal(await change({ engine: "webgpu" }), "no-webgpu");
  await hint(page, "c1", "[state=failed][hidden]:not([problem])");
  assert.match(complaints().join(), /WebGPU/);
  assert.equal(await change({ engine: undefined }), "han cpu");
  await hint(page, "c1", "[problem=yes]:not([hidden])");
});

test("a slow model that has been replaced never takes over", async (t) => {
  const held = [];
  const routes = { "/pkg/models/han.phm": () => new Promise((release) => held.push(release)) };
  const { page } = await open(t, form(), { routes });
  await page.evaluate(() => {
    window.slow = window.peerhint.widget.ready();
    window.peerhint.widget.configure({ model: "svm" });
  });
  await write(page, "c1", PROBLEM, "[problem=yes]");
  held[0]();
  assert.equal(await page.evaluate(() => window.slow.then(({ method }) => method)), "han");
  assert.deepEqual(await page.evaluate(() => window.heard.ready.map(({ detector }) => detector.method)), ["svm"]);
});

test("a detector that is handed in is used, and outlives the widget", async (t) => {
  const { page, server } = await open(t, form({ head: tag("data-manual") }));
  await page.evaluate(() => {
    window.detector = window.peerhint.load({ model: "svm" });
    window.widget = window.peerhint.attach({ fields: "textarea", detector: window.detector });
  });
  await write(page, "c1", PROBLEM, "[problem=yes]");
  await page.evaluate(() => window.widget.detach());
  assert.equal(await page.evaluate(async () => (await (await window.detector).analyze("")).content), "empty");
  assert.deepEqual(models(server), ["/pkg/models/svm.phm"]);
});

test("labels chooses what is shown, in hints, next steps and the summary", async (t) => {
  const { page } = await open(t, form({ head: tag(`${STANDARD} data-labels="problem"`), fields: questions(2) }));
  assert.deepEqual(await seen(await write(page, "c1", FIX, "[suggestion=yes]"), ".chip"), ["Points out a problem"]);
  assert.deepEqual(await seen(await write(page, "c2", PROBLEM, "[next=add-fix]"), ".line"), []);
  assert.deepEqual(await seen(await summary(page, "2 comments"), ".chip, a"), ["2 point out a problem"]);
});

test("a course model's own labels are shown, and those that it lacks are not asked about", async (t) => {
  const { page } = await open(t, form({ head: "", fields: questions(2) }));
  await page.evaluate(() => {
    // The real model's results under other names.
    const rename = ({ problem, praise, suggestion }) =>
      Object.fromEntries(
        Object.entries({ problem, shows_respect: praise, hidden: suggestion }).filter(
          ([, value]) => value !== undefined,
        ),
      );
    window.alter = (analysis) => ({
      ...analysis,
      labels: rename(analysis.labels),
      marked: rename(analysis.marked),
      sentences: analysis.sentences.map((one) => ({
        ...one,
        labels: rename(one.labels),
        evidence: rename(one.evidence),
      })),
    });
  });
  const options = { fields: "textarea", messages: { "label-hidden": "Offers an idea" } };
  await attachWatched(page, options, ["problem", "shows_respect", "hidden"]);

  const first = await write(page, "c1", PRAISE, "[problem=no]");
  assert.deepEqual(await seen(first, ".chip, q"), ["Shows respect", PRAISE]);
  const second = await write(page, "c2", FIX, "[problem=yes]:not([suggestion], [next], [hidden])");
  assert.deepEqual(await seen(second, ".chip"), ["Points out a problem", "Offers an idea"]);
  assert.deepEqual(await seen(await summary(page, "2 comments"), ".chip"), ["1 points out a problem"]);
});

test("messages can be reworded, translated with plurals, or switched off, and stay text", async (t) => {
  const messages = {
    lang: "pl",
    problem: "<b>Wskazuje problem</b>",
    "add-fix": "",
    written: { one: "{count} komentarz", few: "{count} komentarze", other: "{count} komentarzy" },
  };
  for (const value of [JSON.stringify(messages), "pl.json"]) {
    const html = form({ head: tag(`${STANDARD} data-messages='${value}'`), fields: questions(2) });
    const { page } = await open(t, html, { routes: { "/pl.json": JSON.stringify(messages) } });
    await write(page, "c2", PRAISE);
    const shown = await write(page, "c1", PROBLEM, "[next=add-fix]");
    assert.deepEqual(await seen(await summary(page, "2 komentarze"), "a"), []);
    assert.deepEqual(await seen(shown, ".chip:lang(pl), .line"), ["<b>Wskazuje problem</b>"]);
  }
});

test("a field can be muted in three ways, and unmuted", async (t) => {
  const fields = `${questions(3)}<peer-hint for="c3" muted></peer-hint><p data-peerhint="off"><textarea id="c4"></textarea></p>`;
  const { page } = await open(t, form({ head: tag(`${STANDARD} data-mute="#c2"`), fields }));
  for (const id of ["c4", "c3", "c2", "c1"]) await page.fill(`#${id}`, PROBLEM);
  await hint(page, "c1", "[problem=yes]");
  assert.deepEqual(
    (await heard(page, "result")).map(({ field }) => field),
    ["c1"],
  );
  assert.equal(await page.locator("peer-hint[state]").count(), 1);

  await page.locator("[muted]").evaluate((element) => element.removeAttribute("muted"));
  await hint(page, "c3", "[problem=yes]");
});

test("a score is judged on its own scale, and not at all with no scale", async (t) => {
  const radios = (name, checked) =>
    [1, 2, 3, 4]
      .map((n) => `<input type="radio" name="${name}" value="${n}" ${n === checked ? "checked" : ""}>`)
      .join("");
  const cases = [
    ['<input id="a" type="number" max="100" value="40">', "a", { score: 40, min: null, max: 100 }, true],
    ['<input id="b" type="range" min="-2" max="2" value="0">', "b", { score: 0, min: -2, max: 2 }, false],
    ['<input id="c" type="number" value="1">', "c", { score: 1, min: null, max: null }, false],
    [
      '<input name="d" type="hidden" value="1,5" data-peerhint-max="10">',
      "d",
      { score: 1.5, min: null, max: 10 },
      true,
    ],
    [radios("e", 2), "e", { score: 2, min: 1, max: 4 }, true],
    [`<span id="f">${radios("g")}</span>`, "f", { score: null, min: 1, max: 4 }, false],
    ["", "nothing", {}, false],
  ];
  const fields = cases.map(
    ([control, name], n) => `${control}<textarea id="c${n}" data-peerhint-score="${name}">${PRAISE}</textarea>`,
  );
  const { page } = await open(t, form({ fields: fields.join("") }));
  await page.waitForFunction((count) => window.heard.result.length === count, cases.length);
  const results = await heard(page, "result");
  for (const [n, [control, , rating, low]] of cases.entries()) {
    const result = results.find(({ field }) => field === `c${n}`);
    assert.deepEqual([result.rating, result.coaching.next], [rating, low ? "name-problem" : null], control);
  }

  await page.check("[name=g][value='1']");
  await hint(page, "c5", "[next=name-problem]");
});

test("a comment with no score of its own does not borrow a neighbour's, and a function can give one", async (t) => {
  const { page } = await open(t, form({ fields: `${questions(1)}<textarea id="overall"></textarea>` }));
  await page.selectOption("#s1", "1");
  await hint(page, "c1", "[next=name-problem]");
  await write(page, "overall", PRAISE, "[problem=no]:not([next])");
  await page.evaluate(() =>
    window.peerhint.widget.configure({ scores: ({ id }) => ({ score: id === "c1" ? 9 : 1, max: 9 }) }),
  );
  await hint(page, "overall", "[next=name-problem]");
  await hint(page, "c1", ":not([next])");
});

test("a bad setting gives one message that names it, and the form still submits", async (t) => {
  for (const [attributes, pattern, hintsWork] of [
    ['data-preset="blackboard"', /no preset "blackboard".*expertiza, moodle, canvas, openedx/, false],
    ['data-fields="textarea["', /"textarea\[" is not a CSS selector/, false],
    [`${STANDARD} data-engine="gpu"`, /engine "gpu".*"webgpu"/, false],
    [`${STANDARD} data-labels="problem, prase"`, /no label "prase".*praise/, true],
    [`${STANDARD} data-messages="{problem: 1}"`, /data-messages is ignored.*not JSON/, true],
    [`${STANDARD} data-messages='{"addfix": ""}'`, /no message "addfix".*add-fix/, true],
    [`${STANDARD} data-messages='{"problem": 1}'`, /"problem" must be a text/, true],
    [`${STANDARD} data-messages='{"lang": "en_GB"}'`, /language tag/, true],
  ]) {
    const { page, complaints, submit } = await open(t, form({ head: tag(attributes) }));
    await page.fill("#c1", PROBLEM);
    await page.waitForFunction(() => window.heard.error.length > 0);
    if (hintsWork) await page.locator(".chip", { hasText: "Points out a problem" }).waitFor();
    assert.equal((await submit()).c1, PROBLEM);
    const [message, ...others] = complaints();
    assert.match(message, pattern);
    assert.deepEqual(others, []);
  }
});
