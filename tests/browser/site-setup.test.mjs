// The setup page: its preview, its warnings, and the code that it writes, pasted into a page on another origin.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { CORS, pkg, serve } from "./support/index.mjs";
import { FOLDER, PROBLEM, hinted, onDisk, shows, useSite } from "./support/site.mjs";

const openSite = useSite();

const NORMS = {
  format: "peerhint-norms",
  version: 1,
  reviews: 9,
  comments: 90,
  problemShare: 0.4,
  suggestionShare: 0.2,
};
/** Everything that could end an attribute, a string or an element, or start a template's code. */
const AWKWARD = `It's "fine" &amp; <b>so</b> </script><!-- <%= x %> \\ $& ¿é? 🙂`;

async function open(t, file = "setup.html") {
  const routes = {
    [`${FOLDER}norms.json`]: JSON.stringify(NORMS),
    [`${FOLDER}course.phm`]: readFileSync(path.join(pkg, "models", "svm.phm")),
  };
  const context = { permissions: ["clipboard-read", "clipboard-write"] };
  return openSite(t, file, { routes, headers: CORS, context });
}

/** Types into a box and leaves it. */
async function enter(page, label, text) {
  const box = page.getByLabel(label, { exact: true });
  await box.fill(text);
  await box.blur();
}

async function copy(page) {
  await page.getByRole("button", { name: "Copy" }).click();
  await shows(page, "#copied", "Copied");
  return page.evaluate(() => navigator.clipboard.readText());
}

/** Goes to a page on a server of its own. */
async function paste(t, page, html) {
  const platform = await serve({ routes: { "/": `<!doctype html><html lang="en"><title>Review</title>${html}` } });
  t.after(() => platform.close());
  await page.goto(platform.url);
}

const chipColour = (page) =>
  page
    .locator(".chip[data-label=problem]")
    .filter({ visible: true })
    .first()
    .evaluate((chip) => getComputedStyle(chip).color);

test("the tag does on another origin what the preview showed", async (t) => {
  const { page, site, server } = await open(t);
  await enter(page, "Comment boxes", `textarea[name^="it's"]`);
  await enter(page, "Score controls", "p > select");
  await page.getByRole("checkbox", { name: "praise" }).uncheck();
  await enter(page, "Address of your class’s norms", "norms.json?a=1&copy=2");
  await page.getByLabel("Model", { exact: true }).selectOption("own");
  await enter(page, "Address of the model", "course.phm");
  await page.getByLabel("Engine").selectOption("cpu");
  await page.getByLabel("Problem", { exact: true }).fill("#800000");
  await enter(page, "After a problem with no fix", AWKWARD);

  async function expectSettings(id) {
    // The course's model has no label "harsh".
    await hinted(page, id, "[problem=yes][praise=yes]:not([harsh])");
    await shows(page, `peer-hint[for=${id}]`, AWKWARD);
    await shows(page, "peer-summary", "40% is typical");
    assert.equal(await page.getByText("Gives praise").count(), 0);
    assert.equal(await chipColour(page), "rgb(128, 0, 0)");
  }
  const comment = `Great work, very well written. ${PROBLEM}`;
  await page.fill("#first", comment);
  await expectSettings("first");

  const tag = await copy(page);
  assert.ok(tag.startsWith(`<script defer src="${site}peerhint.js"`), tag);
  assert.match(tag, /data-engine="cpu"/);
  assert.doesNotMatch(tag, /<%/);
  server.requests.length = 0;
  await paste(
    t,
    page,
    `${tag}<form><p><textarea id="a" name="it's-a">${comment}</textarea></p>
    <p><select><option>1<option>2<option>3</select><textarea id="b" name="it's-b"></textarea></p>
    <p><textarea id="c"></textarea></p></form>`,
  );
  await expectSettings("a");
  await hinted(page, "b", "[next=name-problem]");
  assert.equal(await page.locator("peer-hint").count(), 2);
  assert.ok(server.requests.some(({ url }) => url.endsWith("norms.json?a=1&copy=2")));
});

test("for Canvas it writes a script, which works too", async (t) => {
  const { page } = await open(t);
  await page.getByLabel("Platform").selectOption("canvas");
  await page.getByLabel("Problem", { exact: true }).fill("#800000");
  await enter(page, "After a problem with no fix", AWKWARD);
  const script = await copy(page);
  await paste(t, page, `<textarea id="criterion_comments_textarea">${PROBLEM}</textarea><script>${script}</script>`);
  await shows(page, "peer-hint", AWKWARD);
  assert.equal(await chipColour(page), "rgb(128, 0, 0)");
});

test("a silent preset analyses and shows nothing, in the preview and on the platform", async (t) => {
  const { page, site } = await open(t);
  await page.getByLabel("Platform").selectOption("moodle");
  await page.getByLabel("Silent mode").check();
  await hinted(page, "first", "[problem=yes][hidden]");
  await shows(page, "#preview-note", "Silent mode is on");
  const tag = await copy(page);
  assert.equal(tag, `<script defer src="${site}peerhint.js"\n  data-preset="moodle"\n  data-silent="true"></script>`);
  await paste(t, page, `${tag}<textarea id="a" name="peercomment__idx_0">${PROBLEM}</textarea>`);
  await hinted(page, "a", "[problem=yes][hidden]");
});

test("it warns of an address that students cannot use", async (t) => {
  const { page } = await open(t);
  await shows(page, "#problems", "127.0.0.1, which works only on this computer");
  // The page never fetches from this address: it only writes it into the tag.
  const label = "Address of peerhint’s files";
  for (const [address, warning] of [
    ["https://localhost:8443/", "localhost, which works only on this computer"],
    ["http://school.example/hints/", "uses http"],
    ["ftp://school.example/hints/", "is not a web address"],
  ]) {
    await enter(page, label, address);
    await shows(page, "#problems", warning);
  }
  for (const ending of ["", "/", "/setup.html?x#y", "/peerhint.js"]) {
    await enter(page, label, `https://school.example/v1.2${ending}`);
    assert.match(await page.textContent("#tag"), /src="https:\/\/school\.example\/v1\.2\/peerhint\.js"/);
    assert.equal(await page.textContent("#problems"), "");
  }
  await page.goto(onDisk("setup.html"));
  await shows(page, "#problems", "is on your own disk");
});

test("a setting that cannot work is explained, and no tag is offered until it is put right", async (t) => {
  const { page } = await open(t);
  await page.locator("summary").click();
  for (const [label, wrong, message] of [
    ["Comment boxes", "textarea[", "is not a CSS selector"],
    ["Comment boxes", " ", "Give a CSS selector"],
    ["Address of peerhint’s files", "school.example/hints", "Give the full address"],
    ["lang", "not a language", "must be a language tag"],
  ]) {
    const right = await page.getByLabel(label, { exact: true }).inputValue();
    await enter(page, label, wrong);
    await shows(page, "#problems", message);
    assert.ok(await page.isDisabled("#copy"));
    assert.equal(await page.textContent("#tag"), "");
    await enter(page, label, right);
    assert.ok(await page.isEnabled("#copy"));
  }
  for (const name of ["problem", "suggestion", "praise"]) await page.getByRole("checkbox", { name }).uncheck();
  await shows(page, "#problems", "at least one label");
});

test("a missing norms file and a faint colour are pointed out, and can be taken back", async (t) => {
  const { page, server } = await open(t);
  const norms = page.getByLabel("Address of your class’s norms");
  await norms.pressSequentially("absent");
  await norms.blur();
  await shows(page, "#preview-note", "HTTP 404");
  const asked = server.requests.map(({ url }) => url).filter((url) => url.startsWith(`${FOLDER}a`));
  assert.deepEqual(asked, [`${FOLDER}absent`], "a half-typed address is not fetched");
  await enter(page, "Address of your class’s norms", "");
  assert.equal(await page.textContent("#preview-note"), "");

  await page.getByLabel("Theme").selectOption("dark");
  await page.locator("peer-summary .dark").waitFor();
  const colour = page.getByLabel("Problem", { exact: true });
  const standard = await colour.inputValue();
  const [red, green, blue] = standard.match(/\w\w/g).map((pair) => parseInt(pair, 16));
  assert.equal(await chipColour(page), `rgb(${red}, ${green}, ${blue})`);
  await colour.fill("#202060");
  await shows(page, "#problems", "hard to read on the background: Problem.");
  await page.getByRole("button", { name: "Restore the colours" }).click();
  assert.equal(await colour.inputValue(), standard);
  assert.doesNotMatch(await page.textContent(".output"), /<style>|hard to read/);
});
