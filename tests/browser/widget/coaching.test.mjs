// What a hint says, and when.
import assert from "node:assert/strict";
import { test } from "node:test";
import { FIX, INSULT, PRAISE, PROBLEM, STOCK_PRAISE } from "./harness.mjs";
import { asked, attachWatched, form, heard, hint, questions, seen, tag, useWidget, write } from "./harness.mjs";

const open = useWidget();
const NO_TAG = form({ head: "" });

test("a hint placed by hand holds the verdict and fires peerhint-result, with no text in it", async (t) => {
  const fields = '<textarea id="comment" name="note"></textarea><hr><peer-hint for="comment"></peer-hint>';
  const { page, submit } = await open(t, form({ head: tag(), fields }));
  await hint(page, "comment", "[state=ready]:not([problem])");
  await write(page, "comment", PROBLEM, "[problem=yes]");
  await write(page, "comment", PRAISE, "[problem=no]");

  const results = await heard(page, "result");
  assert.deepEqual(
    results.map(({ field, analysis }) => [field, analysis.labels.problem.verdict]),
    [
      ["note", "yes"],
      ["note", "no"],
    ],
  );
  assert.doesNotMatch(JSON.stringify(results), /missing|introduction/);
  assert.equal(await page.locator("hr + peer-hint").count(), 1);
  await write(page, "comment", "", ":not([problem])");
  assert.deepEqual(await submit(), { note: "" });
});

test("says what a comment does and offers one next step", async (t) => {
  const cases = [
    [PROBLEM, "", ["Points out a problem"], /fix it/],
    [FIX, "1", ["Points out a problem", "Suggests a fix"], /^$/],
    [PRAISE, "2", ["Gives praise"], /low score/],
    [PRAISE, "3", ["Gives praise"], /^$/],
    [STOCK_PRAISE, "4", ["Gives praise"], /Which part/],
    [STOCK_PRAISE, "5", ["Gives praise"], /^$/],
    ["N/A", "", [], /^$/],
    ["No", "1", [], /low score/],
    ["Le rapport est très clair et les figures sont bien présentées dans le texte.", "1", [], /in English/],
  ];
  const { page } = await open(t, form({ fields: questions(cases.length) }));
  for (const [index, [text, score, chips, line]] of cases.entries()) {
    await page.selectOption(`#s${index + 1}`, score);
    const shown = await write(page, `c${index + 1}`, text, "[problem]");
    assert.deepEqual(await seen(shown, ".chip"), chips, text);
    assert.match((await seen(shown, ".line")).join(), line, text);
  }
});

test("an insult is asked to be rephrased and earns no approval", async (t) => {
  const { page } = await open(t, form());
  const shown = await write(page, "c1", INSULT, "[problem]");
  assert.equal(await shown.getAttribute("next"), "rephrase");
  assert.deepEqual(await seen(shown, ".chip"), ["May sound harsh"]);
});

test("in a long scrolled field, quotes the sentence and words that earned the verdict", async (t) => {
  const { page, submit } = await open(t, form());
  const text = `${`😀 ${PRAISE}\n`.repeat(20)}${PROBLEM}\n${PRAISE}`;
  await page.fill("#c1", text);
  await page.locator("#c1").evaluate((field) => (field.scrollTop = 120));
  const shown = await hint(page, "c1", "[problem=yes]");
  assert.equal(await page.locator("#c1").evaluate((field) => field.scrollTop), 120);

  assert.equal(await shown.locator("dd").first().isVisible(), false);
  await shown.getByRole("button", { name: "Why?" }).click();
  const reason = shown.locator("dd").first();
  assert.equal(await reason.innerText(), PROBLEM);
  const [{ analysis }] = await heard(page, "result");
  const words = analysis.sentences[analysis.marked.problem].evidence.problem.map(({ start, end }) =>
    text.slice(start, end),
  );
  assert.notDeepEqual(words, []);
  assert.equal((await seen(reason, "mark")).join(" "), words.join(" "));
  assert.equal((await submit()).c1, text.replaceAll("\n", "\r\n"));
});

test("the one-line quotation of a long sentence starts near its first marked word", async (t) => {
  const { page } = await open(t, NO_TAG);
  await attachWatched(page);
  const text = `When I came to the part ${"after the next part ".repeat(4)}the tests are missing and the build does not work.`;
  await page.evaluate((start) => {
    window.alter = (analysis) => {
      analysis.sentences[0].evidence.problem = [{ start, end: start + "missing".length }];
      return analysis;
    };
  }, text.indexOf("missing"));
  const shown = await write(page, "c1", text, "[problem=yes]");
  assert.deepEqual(await seen(shown, "q"), ["…the tests are missing and the build does not work."]);
  assert.deepEqual(await seen(shown, "mark"), ["missing"]);
});

test("judges at pauses, and waits longer in the middle of a word", async (t) => {
  const { page } = await open(t, NO_TAG, { clock: true });
  await attachWatched(page);
  await page.focus("#c1");
  for (const key of "The tests are mis") {
    await page.keyboard.type(key);
    await page.clock.runFor(200);
  }
  await page.clock.runFor(1000);
  assert.deepEqual(await asked(page), []);

  await page.keyboard.type("sing. ");
  await page.clock.runFor(500);
  assert.deepEqual(await asked(page), ["The tests are missing. "]);

  await page.keyboard.type("Add some");
  await page.clock.runFor(2000);
  assert.deepEqual((await asked(page)).slice(1), ["The tests are missing. Add some"]);
});

test("judges nothing during an IME composition", async (t) => {
  const { page } = await open(t, NO_TAG, { clock: true });
  await attachWatched(page);
  const devtools = await page.context().newCDPSession(page);
  await page.focus("#c1");
  await page.keyboard.type("The tests are ");
  await devtools.send("Input.imeSetComposition", { text: "みっ", selectionStart: 2, selectionEnd: 2 });
  await page.clock.runFor(10_000);
  assert.equal(await page.inputValue("#c1"), "The tests are みっ");
  assert.deepEqual(await asked(page), []);

  await devtools.send("Input.insertText", { text: "missing" });
  await page.clock.runFor(500);
  assert.deepEqual(await asked(page), ["The tests are missing"]);
});

test("a long pasted text is read in slices first, and a keystroke in it is not", async (t) => {
  const { page } = await open(t, NO_TAG);
  await attachWatched(page);
  const text = Array.from({ length: 200 }, (_, n) => `The tests for part ${n} are missing.`).join(" ");
  await write(page, "c1", text, "[problem=yes]");
  const slices = await asked(page);
  assert.equal(slices.pop(), text);
  assert.equal(slices.join(""), text);
  assert.ok(slices.every(({ length }) => length < text.length / 3));

  await page.press("#c1", "ControlOrMeta+Home");
  await page.keyboard.type("Sorry. ");
  await page.waitForFunction(
    () => window.asked.at(-1).endsWith("199 are missing.") && window.asked.at(-1).includes("Sorry. "),
  );
  assert.deepEqual(
    (await asked(page)).slice(slices.length + 1).filter(({ length }) => length < text.length),
    [],
  );
});

test("a stale result never replaces a newer one, and the old hint stays up meanwhile", async (t) => {
  const { page } = await open(t, NO_TAG);
  await attachWatched(page);
  const shown = await write(page, "c1", FIX, "[suggestion=yes]");
  await page.evaluate((slow) => {
    window.alter = (analysis, text) =>
      text === slow ? new Promise((resolve) => (window.release = () => resolve(analysis))) : analysis;
  }, PROBLEM);
  await write(page, "c1", PROBLEM);
  await page.waitForFunction(() => window.release);
  assert.deepEqual(await seen(shown, ".chip"), ["Points out a problem", "Suggests a fix"]);

  await write(page, "c1", PRAISE, "[problem=no]");
  await page.evaluate(() => window.release());
  assert.deepEqual(await seen(shown, ".chip"), ["Gives praise"]);
  assert.equal((await heard(page, "result")).length, 2);
});

for (const width of [320, 520, 1100]) {
  test(`nothing on the page moves as hints come and go, at ${width} px`, async (t) => {
    const head = `${tag('data-fields="textarea" data-scores="select"')}<style>textarea { width: 98% }</style>`;
    const { page } = await open(t, form({ head, fields: questions(2) }), {
      context: { viewport: { width, height: 900 } },
    });
    await hint(page, "c1", "[state=ready]");
    const places = () => Promise.all(["#c2", "#send"].map((id) => page.locator(id).boundingBox()));
    const before = await places();
    await page.selectOption("#s1", "1");
    for (const [text, state] of [
      [`${PRAISE} ${FIX}`, "[suggestion=yes]"],
      [`${PRAISE} ${PROBLEM}`, "[next=add-fix]"],
      [PRAISE, "[next=name-problem]"],
      ["", ":not([problem])"],
    ]) {
      await write(page, "c1", text, state);
      assert.deepEqual(await places(), before, text);
    }
    await page.locator("peer-summary").waitFor();
    assert.deepEqual(await places(), before);
  });
}

test("a comment over the model's limit gets a note, and hints return when it is shorter", async (t) => {
  const { page } = await open(t, form());
  await hint(page, "c1", "[state=ready]");
  await page.evaluate(async () => {
    const { maxLength } = await window.peerhint.widget.ready();
    document.querySelector("#c1").value = "\n".padStart(100, "a").repeat(maxLength / 100 + 1);
  });
  await page.locator(".note", { hasText: "too long for hints" }).waitFor();
  await write(page, "c1", PROBLEM, "[problem=yes]");
});

test("an analysis that fails is reported once, clears the hint, and does not stop the next", async (t) => {
  const { page, complaints } = await open(t, form({ head: "", fields: questions(2) }));
  await attachWatched(page);
  await write(page, "c1", PROBLEM, "[problem=yes]");
  await page.evaluate(() => void (window.alter = () => Promise.reject(new Error("The device was lost."))));
  await write(page, "c2", PRAISE);
  await write(page, "c1", PRAISE, ":not([problem])");
  assert.deepEqual(complaints(), ["peerhint: The device was lost."]);
  await page.evaluate(() => delete window.alter);
  await write(page, "c1", FIX, "[problem=yes]");
});
