// The review as a whole: the summary, and the event at submit.
import assert from "node:assert/strict";
import { test } from "node:test";
import { FIX, PRAISE, PROBLEM, STANDARD } from "./harness.mjs";
import { form, heard, hint, questions, seen, summary, tag, useWidget, write } from "./harness.mjs";

const open = useWidget();

const NORMS = {
  format: "peerhint-norms",
  version: 1,
  reviews: 120,
  comments: 1400,
  problemShare: 0.35,
  suggestionShare: 0.2,
};

test("counts comments, notices a pasted text, and links to the boxes worth another look", async (t) => {
  const { page, submit } = await open(t, form({ fields: questions(5) }));
  await hint(page, "c1", "[state=ready]");
  assert.equal(await page.locator("peer-summary").isVisible(), false);
  const typed = { c1: FIX, c2: PROBLEM, c3: PRAISE, c4: PRAISE };
  for (const [id, text] of Object.entries(typed)) await write(page, id, text);

  const shown = await summary(page, "4 comments");
  assert.deepEqual(await seen(shown, ".chip"), ["2 point out a problem", "1 suggests a fix"]);
  assert.match((await seen(shown, ".line")).join(), /same text is in 2 boxes/);
  assert.deepEqual(await seen(shown, ".revisit a"), ["Question 2", "Question 4"]);
  assert.deepEqual(await seen(shown, ".revisit .small"), ["could suggest a fix", "same text as another box"]);
  assert.equal(await page.locator("p:has(#send) + peer-summary").count(), 1);

  await shown.getByRole("link", { name: "Question 4" }).press("Enter");
  assert.deepEqual(await page.evaluate(() => [document.activeElement.id, location.href.includes("#")]), ["c4", false]);

  await (await hint(page, "c2")).getByRole("button", { name: "Hide hints" }).click();
  await shown.getByRole("link", { name: "Question 2" }).waitFor({ state: "detached" });
  assert.deepEqual(await submit(), { ...typed, c5: "", s1: "", s2: "", s3: "", s4: "", s5: "" });
});

test("compares the review with the class when given a norms file", async (t) => {
  const html = form({ head: tag(`${STANDARD} data-norms="norms.json"`), fields: questions(2) });
  const { page } = await open(t, html, { routes: { "/norms.json": JSON.stringify(NORMS) } });
  await write(page, "c1", PROBLEM);
  await write(page, "c2", PRAISE);
  assert.deepEqual(await seen(await summary(page, "50%"), ".counts .small"), [
    "50% of your comments; 35% is typical in this class",
    "0% of your comments; 20% is typical in this class",
  ]);
});

for (const [fault, body, pattern] of [
  ["is an HTML page", "<html>", /norms file norms\.json could not be read/],
  ["is some other JSON", '{"rows": []}', /not compared with the class.*not a peerhint norms file/],
]) {
  test(`a norms file that ${fault} costs only the comparison`, async (t) => {
    const html = form({ head: tag(`${STANDARD} data-norms="norms.json"`), fields: questions(2) });
    const { page, complaints } = await open(t, html, { routes: { "/norms.json": body } });
    await write(page, "c1", PROBLEM);
    assert.deepEqual(await seen(await summary(page, "1 points out a problem"), ".counts .small"), []);
    const [message, ...others] = complaints();
    assert.match(message, pattern);
    assert.deepEqual(others, []);
  });
}

test("each form has its own summary: none for a lone comment, unless the page places one", async (t) => {
  const fields = `${questions(2)}</form><form><textarea id="lone"></textarea></form>
    <form><peer-summary id="placed"></peer-summary><textarea id="other"></textarea>`;
  const { page } = await open(t, form({ fields }));
  for (const id of ["c1", "c2", "lone", "other"]) await write(page, id, id === "c2" ? PRAISE : PROBLEM);
  await page.locator("#placed").getByText("1 comment", { exact: true }).waitFor();
  await page.locator("form:has(#c1) peer-summary").getByText("2 comments").waitFor();
  assert.equal(await page.locator("peer-summary").count(), 2);

  await page.evaluate(() => window.peerhint.widget.configure({ summary: false }));
  assert.deepEqual(await seen(page, "peer-summary .summary"), []);
});

test("a summary above the button holds still during a click, so the click lands", async (t) => {
  const { page } = await open(t, form({ fields: `${questions(2)}<peer-summary></peer-summary>` }));
  await hint(page, "c1", "[state=ready]");
  await page.hover("#send");
  await page.mouse.down();
  await page.evaluate((text) => (document.querySelector("#c1").value = text), PROBLEM);
  await hint(page, "c1", "[problem=yes]");
  await page.evaluate(() => window.peerhint.widget.refresh());
  await Promise.all([page.waitForURL("**/submit"), page.mouse.up()]);
});

test("silent mode shows nothing, and at submit gives first and final verdicts but no text", async (t) => {
  const { page, server, submit } = await open(t, form({ head: tag(`${STANDARD} data-silent`), fields: questions(2) }));
  const { promise: beacon, resolve } = Promise.withResolvers();
  server.routes["/study"] = ({ body }) => resolve(body) ?? "";
  await page.evaluate(() => {
    document.addEventListener("peerhint-submit", ({ detail }) =>
      navigator.sendBeacon("/study", JSON.stringify(detail)),
    );
  });
  await write(page, "c1", PRAISE, "[problem=no]");
  assert.deepEqual(await seen(page, "peer-hint, peer-summary"), []);
  assert.equal(await page.getAttribute("#c1", "aria-describedby"), null);

  // Set with no event just before the page is left, so that only the submit itself can have had it analysed.
  await page.evaluate((text) => {
    window.addEventListener("click", () => (document.querySelector("#c1").value = text), { capture: true });
  }, PROBLEM);
  assert.equal((await submit()).c1, PROBLEM);

  const sent = await beacon;
  assert.doesNotMatch(sent, /missing|introduction/);
  const { silent, fields } = JSON.parse(sent);
  assert.equal(silent, true);
  assert.deepEqual(
    fields.map(({ field, first, final }) => [field, first?.labels.problem, final?.labels.problem, final?.next]),
    [
      ["c1", "no", "yes", "add-fix"],
      ["c2", undefined, undefined, undefined],
    ],
  );
});

test("a submit waits for no model", async (t) => {
  const { page, submit } = await open(t, form(), { routes: { "/pkg/wasm/core.wasm": () => new Promise(() => {}) } });
  await page.evaluate(() => document.body.insertAdjacentHTML("beforeend", '<iframe name="answer"></iframe>'));
  await page.evaluate(() => (document.forms[0].target = "answer"));
  await write(page, "c1", PROBLEM, "[state=loading]");
  assert.equal((await submit()).c1, PROBLEM);
  assert.deepEqual(await heard(page, "submit"), [
    { silent: false, fields: [{ field: "c1", first: null, final: null, dismissed: false }] },
  ]);
});
