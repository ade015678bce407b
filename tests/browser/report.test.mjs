// The page that `peerhint report` writes, opened from disk.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { runTool } from "../../scripts/lib/programs.mjs";
import { assertAccessible, ATTACK, CLASS, csv, peerhint, scratch } from "./report-support.mjs";
import { launch, newPage } from "./support/index.mjs";

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

/** `source` is a path, or rows to write. */
async function open(t, source, { flags = [], ...context } = {}) {
  const file = scratch(t);
  const input = typeof source === "string" ? source : file("export.csv", csv(source));
  peerhint("report", input, "-o", file("report.html"), ...flags);
  const opened = await newPage(t, browser, context);
  opened.page.setDefaultTimeout(300_000);
  const requests = [];
  opened.page.on("request", (request) => requests.push(request.url()));
  await opened.page.goto(pathToFileURL(file("report.html")).href);
  if (context.javaScriptEnabled !== false) await opened.page.waitForSelector("html.live");
  return { ...opened, requests };
}

const names = (page) => page.locator("#reviewers tbody th").allTextContents();
const button = (page, section, name) => page.locator(section).getByRole("button", { name, exact: true });

/** Reviewer `r<n>` writes n % 5 comments, and r5, r10 and so on only a blank. */
function crowd(reviewers) {
  const rows = Array.from({ length: reviewers }, (_, at) => at + 1).flatMap((n) =>
    n % 5 === 0 ? [[`r${n}`, ""]] : Array(n % 5).fill([`r${n}`, "Yes."]),
  );
  return [["reviewer", "text"], ...rows];
}

test("the report's script passes strict type checking", () => {
  assert.equal(runTool("tsc", ["--project", "src/report"], { stdio: "pipe" }), "");
});

for (const [colorScheme, width] of [
  ["light", 1280],
  ["dark", 320],
]) {
  test(`it needs no other file and passes axe-core, ${colorScheme} at ${width} px`, async (t) => {
    const options = { flags: ["--compare", "round"], colorScheme, viewport: { width, height: 900 } };
    const { page, requests, messages, errors } = await open(t, CLASS, options);
    assert.deepEqual([requests.length, messages, errors], [1, [], []]);
    assert.equal(await page.locator("svg[role=img]").count(), 6);
    await button(page, "#reviewers", "student03").click();
    await assertAccessible(page);
  });
}

test("a heading sorts all the pages, with missing figures last either way", async (t) => {
  const { page } = await open(t, crowd(120));
  assert.deepEqual((await names(page)).slice(8, 11), ["r9", "r10", "r11"]);

  await button(page, "#reviewers", "Comments").click();
  assert.deepEqual((await names(page)).slice(22, 26), ["r114", "r119", "r3", "r8"]);
  assert.equal(await page.locator("#reviewers [aria-sort=descending]").textContent(), "Comments");

  await button(page, "#reviewers", "Mean words").click();
  await button(page, "#reviewers", "Mean words").press("Enter");
  assert.equal(await page.locator("#reviewers [aria-sort=ascending]").textContent(), "Mean words");
  for (let turn = 0; turn < 2; turn++) await button(page, "#reviewers", "Next").click();
  assert.equal(await page.locator("#reviewers [role=status]").textContent(), "101–120 of 120 reviewers");
  assert.ok((await names(page)).every((name) => name.slice(1) % 5 === 0));
});

test("a name opens that reviewer's comments with the sentences marked, and the way back keeps its place", async (t) => {
  const { page } = await open(t, [
    ["reviewer", "text"],
    ["r1", "😀 The intro is great. The chart is missing."],
    ["r2", "The tests are missing."],
    ["r1", "No"],
  ]);
  await button(page, "#reviewers", "r1").press("Enter");
  assert.equal(await page.locator(":focus").textContent(), "Comments by r1");
  const texts = () => page.locator("#comments .text").allTextContents();
  assert.deepEqual(await texts(), ["😀 The intro is great. The chart is missing.", "No"]);
  assert.deepEqual(await page.locator("#comments .list mark.problem").allTextContents(), ["The chart is missing."]);

  await page.getByLabel("Show").selectOption("Just yes or no");
  assert.deepEqual(await texts(), ["No"]);
  await page.getByLabel("Show").selectOption("Problem");
  await button(page, "#comments", "Back to the table").click();
  assert.equal(await page.locator(":focus").textContent(), "r1");
  await page.getByLabel("Containing").fill("TESTS");
  assert.deepEqual(await texts(), ["The tests are missing."]);
});

test("low scores with no problem, and copied comments, are listed with their rows", async (t) => {
  const { page } = await open(t, [
    ["reviewer", "reviewee", "score", "text"],
    ["r1", "t1", "1/5", "Great essay."],
    ["r1", "t2", "1/5", "The chart is missing."],
    ["r1", "t3", "5/5", "the chart is missing"],
  ]);
  assert.match(await page.locator("#unexplained li").textContent(), /^Great essay\..*score 1 of 5 · row 2$/);
  assert.match(await page.locator("#copied li").textContent(), /2 times by r1 · for 2 reviewees · rows 3, 4$/);
});

test("markup in a comment or a name stays text", async (t) => {
  const row = Array(5).fill(ATTACK);
  const rows = [["reviewer", "reviewee", "question", "round", "text"], row, row];
  const { page, errors } = await open(t, rows, { flags: ["--html", "never", "--title", ATTACK] });
  await page.locator("#reviewers tbody button").click();
  for (const selector of ["h1", "#reviewers tbody th", "#copied .text", "#comments h3 bdi", "#comments .text"]) {
    assert.equal(await page.locator(selector).first().textContent(), ATTACK, selector);
  }
  assert.deepEqual([await page.evaluate(() => [window.hacked, document.images.length]), errors], [[undefined, 0], []]);
});

test("printing lays out every row, and the screen then has its page back", async (t) => {
  const { page } = await open(t, crowd(120));
  await page.evaluate(() => {
    addEventListener("beforeprint", () => (window.printed = document.querySelectorAll("#reviewers tbody tr").length));
  });
  await page.pdf();
  assert.deepEqual([await page.evaluate(() => window.printed), (await names(page)).length], [120, 50]);
});

test("with scripts off, the charts and every row still show", async (t) => {
  const { page } = await open(t, crowd(120), { javaScriptEnabled: false });
  assert.equal(await page.locator("#reviewers tbody tr:visible").count(), 120);
  assert.ok(await page.locator("svg").first().isVisible());
});

// benches/report.mjs has the timings. What keeps them short is how little is ever laid out.
test("a report on 100,000 comments opens and sorts with only a page of each list in the document", async (t) => {
  const { page } = await open(t, crowd(45_455));
  await button(page, "#reviewers", "Comments").click();
  assert.deepEqual((await names(page)).slice(0, 2), ["r4", "r9"]);
  assert.equal(await page.locator("#comments [role=status]").textContent(), "1–25 of 100,001 comments");
  assert.ok((await page.evaluate(() => document.querySelectorAll("*").length)) < 3000);
});
