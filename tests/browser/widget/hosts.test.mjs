// Each preset on a fixture of its platform's markup, with the libraries that the platform runs.
import assert from "node:assert/strict";
import { test } from "node:test";
import { FIX, PRAISE, PROBLEM, heard, hint, seen, summary, useWidget, write } from "./harness.mjs";

const open = useWidget();

const tinyMce = (page, id) => page.frameLocator(`#${id}_ifr`).locator("body");

/** For fields with no id: waits for the hint after an element. */
const hintAfter = (page, selector, state) =>
  page.locator(`${selector} + peer-hint${state}`).waitFor({ state: "attached" });

const verdicts = async (page) =>
  (await heard(page, "submit")).map(({ fields }) =>
    fields.map(({ first, final }) => `${first?.labels.problem} ${final?.labels.problem}`),
  );

test("Expertiza", async (t) => {
  const { page, submit } = await open(t, "/hosts/expertiza.html");
  await page.evaluate(async () => void (await window.editorsReady));
  await hint(page, "review_comments", "[state=ready]:not([problem])");
  assert.deepEqual(
    await page.locator("peer-hint").evaluateAll((hints) => hints.map((one) => one.getAttribute("for"))),
    ["responses_0_comments", "responses_3_comments", "review_comments"],
  );

  // Stars from 0 to 5, and radios from 1 to 3 behind a hidden input. Neither fires a DOM event on the score.
  await tinyMce(page, "responses_0_comments").pressSequentially(PRAISE);
  await page.click("[data-rating-value='2']");
  await hint(page, "responses_0_comments", "[praise=yes][next=name-problem]");
  await page.click("[data-rating-value='3']");
  await hint(page, "responses_0_comments", ":not([next])");
  await page.check("[name=Radio_3][value='1']");
  await hint(page, "responses_3_comments", "[next=name-problem]");

  const shown = await summary(page, "Is the test plan complete?");
  assert.equal(await page.locator("#Submit + peer-summary").count(), 1);
  await shown.getByRole("link", { name: "Is the test plan complete?" }).click();
  await page.keyboard.type(PROBLEM);
  await hint(page, "responses_3_comments", "[problem=yes]");

  // Autosave is not the final submit, and it refills the editors with no key events.
  await Promise.all([
    page.waitForResponse("**/submit"),
    page.evaluate(() => document.querySelector("#save_review").click()),
  ]);
  await page.evaluate((text) => window.tinymce.get("review_comments").setContent(text), FIX);
  await hint(page, "review_comments", "[suggestion=yes]");
  assert.deepEqual(await heard(page, "submit"), []);

  await page.evaluate(() => (document.forms[0].target = "drafts"));
  assert.deepEqual(await submit("#Submit"), {
    "responses[0][score]": "3",
    "responses[0][comment]": `<p>${PRAISE}</p>`,
    "responses[1][comment]": "",
    "responses[2][comment]": "Design",
    "responses[3][score]": "1",
    Radio_3: "1",
    "responses[3][comment]": `<p>${PROBLEM}</p>`,
    "review[comments]": `<p>${FIX}</p>`,
  });
  assert.deepEqual(await verdicts(page), [["no no", "yes yes", "yes yes"]]);
});

for (const editor of ["tinymce6", "tinymce7", "tinymce8", "atto"]) {
  test(`Moodle with ${editor}, under RequireJS`, async (t) => {
    const { page, submit } = await open(t, "/hosts/moodle.html", {
      routes: { "/hosts/theme.js": 'define(() => "loaded")' },
    });
    // "Choose..." is -1, which is no score.
    await write(page, "id_peercomment__idx_0", PRAISE, "[problem=no]:not([next])");
    // A stray anonymous define() would make this throw.
    assert.equal(await page.evaluate(() => new Promise((done) => window.requirejs(["theme"], done))), "loaded");

    await page.evaluate((name) => window.startEditor(name), editor);
    const overall =
      editor === "atto" ? page.locator(".editor_atto_content") : tinyMce(page, "id_feedbackauthor_editor");
    await overall.pressSequentially(PROBLEM);
    await page.selectOption("[name=grade__idx_0]", "1");
    await page.getByLabel("Not yet").check();
    assert.deepEqual(await seen(await hint(page, "id_feedbackauthor_editor", "[problem=yes]"), ".chip"), [
      "Points out a problem",
    ]);
    const shown = await summary(page, "Are the sources cited correctly?");
    await shown.getByText("Feedback for the author").waitFor();
    assert.deepEqual(await seen(shown, "a"), [
      "Is the argument supported by evidence?",
      "Are the sources cited correctly?",
      "Feedback for the author",
    ]);
    assert.equal(await page.locator("#fgroup_id_buttonar + peer-summary").count(), 1);

    const sent = await submit("[name=saveandclose]");
    assert.deepEqual(
      [sent.peercomment__idx_0, sent.peercomment__idx_1, sent["feedbackauthor_editor[text]"]],
      [PRAISE, "", editor === "atto" ? PROBLEM : `<p>${PROBLEM}</p>`],
    );
  });
}

test("Canvas, enhanced view", async (t) => {
  const { page, submit } = await open(t, "/hosts/canvas.html");
  const [method, results] = ['[data-testid="free-form-comment-area-_1"]', '[data-testid="comment-text-area-_2"]'];
  await page.getByLabel("Comment input box").pressSequentially(FIX);
  await hintAfter(page, "#textarea-emoji-container", "[suggestion=yes]");

  await page.getByRole("button", { name: "Rubric" }).click();
  // Three points are low out of 10, and not out of 4.
  for (const input of await page.locator("input").all()) await input.fill("3");
  for (const field of [method, results]) await page.fill(field, field === method ? PRAISE : "Yes");
  await hintAfter(page, method, "[praise=yes][next=name-problem]");
  await hintAfter(page, results, "[problem]:not([next])");
  assert.deepEqual(await seen(await summary(page, "3 comments"), "a"), ["Method"]);

  await page.fill(method, PROBLEM);
  assert.deepEqual(await submit("text=Submit Assessment"), {
    comment: FIX,
    _1: PROBLEM,
    _2: "Yes",
    "_1-score": "3",
    "_2-score": "3",
  });
  const [[first, , last]] = await verdicts(page);
  assert.deepEqual([first, last], ["no yes", "yes yes"]);

  // React clears the fields with no input event, and takes them away with their hints' siblings.
  await hintAfter(page, method, ":not([problem])");
  await page.getByRole("button", { name: "Rubric" }).click();
  await page.locator("peer-summary").waitFor({ state: "detached" });
  assert.equal(await page.locator("peer-hint").count(), 1);
});

test("Canvas, classic view", async (t) => {
  const { page, submit } = await open(t, "/hosts/canvas-classic.html");
  const id = "criterion_comments_textarea";
  await page.getByRole("button", { name: "Method" }).click();
  await write(page, id, PROBLEM, "[problem=yes]");
  await page.getByRole("button", { name: "Update comment" }).click();
  await page.getByRole("button", { name: "Results" }).click();
  await hint(page, id, ":not([problem])");
  await page.keyboard.press("Escape");

  await page.fill(".grading_comment", PRAISE);
  await hintAfter(page, ".grading_comment", "[problem=no]");
  assert.deepEqual(await submit(".save_comment_button"), { Method: PROBLEM, comment: PRAISE });

  // The box is reused for the next comment, which has a first verdict of its own.
  await hintAfter(page, ".grading_comment", ":not([problem])");
  await page.fill(".grading_comment", PROBLEM);
  await submit(".save_comment_button");
  assert.deepEqual(
    (await verdicts(page)).map(([box]) => box),
    ["no no", "yes yes"],
  );
});

test("Open edX", async (t) => {
  const { page, server, submit } = await open(t, "/hosts/openedx.html");
  await write(page, "feedback-Ideas", PRAISE, "[problem=no]");
  assert.equal(await page.locator("peer-hint").count(), 3);
  assert.match(await page.getAttribute("#feedback-Ideas", "aria-describedby"), /^prompt-Ideas peerhint-\w+$/);

  await page.check("[name=Ideas][value=Poor]");
  await hint(page, "feedback-Ideas", "[next=name-problem]");
  await page.check("[name=Content][value=Good]");
  await write(page, "overall", PROBLEM);
  assert.deepEqual(await seen(await summary(page, "2 comments"), "a"), [
    "Is there a unifying theme or main idea?",
    "What stood out to you?",
  ]);
  assert.equal(await page.locator(".step__actions + peer-summary").count(), 1);

  assert.deepEqual(await submit(".action--submit"), {
    "feedback-Ideas": PRAISE,
    "feedback-Content": "",
    overall: PROBLEM,
  });
  assert.deepEqual(await verdicts(page), [["no no", "undefined undefined", "yes yes"]]);

  // The next peer's step takes the place of this one.
  await hint(page, "overall", "[state=ready]:not([problem])");
  await write(page, "overall", FIX, "[suggestion=yes]");
  assert.equal(await page.locator("peer-hint").count(), 3);
  assert.equal(server.requests.filter(({ path }) => path.endsWith(".phm")).length, 1);
});
