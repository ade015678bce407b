// Editors of every kind, as they come, change and go.
import assert from "node:assert/strict";
import { test } from "node:test";
import { FIX, PRAISE, PROBLEM, STANDARD } from "./harness.mjs";
import { asked, attachWatched, form, hint, lastSubmit, questions, seen, tag, useWidget, write } from "./harness.mjs";

const open = useWidget();

const EDITABLE = '<div id="c1" class="comment" contenteditable="true"></div>';

/** Loads TinyMCE into a page that is already open, and starts it on #c1. */
async function startTinyMce(page, version, options = {}) {
  await page.addScriptTag({ url: `/node_modules/tinymce${version}/tinymce.min.js` });
  await page.evaluate(
    async (more) => void (await window.tinymce.init({ selector: "#c1", license_key: "gpl", ...more })),
    options,
  );
  return options.inline ? page.locator("#c1") : page.frameLocator("#c1_ifr").locator("body");
}

for (const version of [6, 7, 8]) {
  test(`TinyMCE ${version}: arrives late, is typed in, undone, refilled, hidden and removed`, async (t) => {
    const { page, server, submit } = await open(t, form());
    await hint(page, "c1", "[state=ready]");
    const body = await startTinyMce(page, version);
    const editor = (method, ...args) =>
      page.evaluate(([name, values]) => window.tinymce.get("c1")[name](...values), [method, args]);

    await body.pressSequentially(PROBLEM);
    await hint(page, "c1", "[problem=yes]");
    assert.equal(await page.locator(".tox-tinymce + peer-hint:visible").count(), 1);
    assert.equal(await body.innerHTML(), `<p>${PROBLEM}</p>`);

    await body.press("ControlOrMeta+z");
    await hint(page, "c1", ":not([problem])");
    await body.press("ControlOrMeta+y");
    await hint(page, "c1", "[problem=yes]");

    await editor("setContent", `<p>${PRAISE}</p>`);
    await hint(page, "c1", "[problem=no]");

    await editor("hide");
    await write(page, "c1", `<p>${FIX}</p>`, "[suggestion=yes]");
    await editor("show");
    await editor("remove");
    assert.equal(await page.inputValue("#c1"), `<p>${FIX}</p>`);
    await write(page, "c1", PRAISE, "[problem=no]");
    assert.equal(await page.locator("#c1 + peer-hint:visible").count(), 1);
    await submit();
    assert.equal(lastSubmit(server).c1, PRAISE);
  });
}

test("inline TinyMCE gets a hint once it makes its element editable", async (t) => {
  const { page } = await open(
    t,
    form({ head: tag('data-fields=".comment"'), fields: '<div id="c1" class="comment"></div>' }),
  );
  assert.equal(await page.locator("peer-hint").count(), 0);
  await (await startTinyMce(page, 8, { inline: true })).pressSequentially(PROBLEM);
  await hint(page, "c1", "[problem=yes]");
});

for (const [kind, fields, read] of [
  ["a textarea", '<textarea id="c1" class="comment"></textarea>', (field) => field.value],
  ["a contenteditable", EDITABLE, (field) => field.innerHTML],
]) {
  test(`in ${kind}, hints leave the content, the caret and the undo history alone`, async (t) => {
    const { page } = await open(t, form({ head: tag('data-fields=".comment"'), fields }));
    const field = page.locator("#c1");
    await field.pressSequentially(PRAISE);
    await hint(page, "c1", "[problem=no]");
    // Moving the caret closes the undo step.
    await field.press("ControlOrMeta+Home");
    await page.keyboard.type(`${PROBLEM} `);
    await hint(page, "c1", "[problem=yes]");
    await page.keyboard.type("!");
    assert.equal(await field.evaluate(read), `${PROBLEM} !${PRAISE}`);

    const undone = [];
    while (undone.at(-1) !== "" && undone.length < 200) {
      await page.keyboard.press("ControlOrMeta+z");
      undone.push(await field.evaluate(read));
    }
    assert.ok(undone.includes(PRAISE));
    assert.equal(undone.at(-1), "");
    await hint(page, "c1", ":not([problem])");
  });
}

test("markup and code are not judged as prose", async (t) => {
  const { page } = await open(t, form({ head: "", fields: `${EDITABLE}<textarea class="comment"></textarea>` }));
  await attachWatched(page, { fields: ".comment" });
  const html = `<p title="wrong">The <b>re</b>port&nbsp;is
    fine<br>See <code>parse()</code></p><pre>throw new Error("broken")</pre><ul><li>One</li><li>Two <code>if (bad) fail()</code></li></ul>`;
  const lines = ["The report is fine", "See parse()", "One", "Two"];
  for (const [selector, property, value, expected] of [
    ["#c1", "innerHTML", html, lines],
    ["textarea", "value", html, lines],
    ["textarea", "value", "Before\n```js\nfail()\n```\nAfter x < 3\n~~~\nunfinished", ["Before", "After x < 3"]],
    ["textarea", "value", "```this``` is inline\nand <b> is a word", ["```this``` is inline", "and <b> is a word"]],
  ]) {
    const before = (await asked(page)).length;
    await page.locator(selector).evaluate((field, [name, content]) => (field[name] = content), [property, value]);
    await page.waitForFunction((count) => window.asked.filter(Boolean).length > count, before);
    const text = (await asked(page)).at(-1);
    assert.deepEqual(
      text
        .split("\n")
        .map((line) => line.trim())
        .filter(Boolean),
      expected,
    );
  }
});

test("markup typed as a comment stays text", async (t) => {
  const { page, server, submit } = await open(t, form({ fields: questions(2) }));
  const image = "<img src=/probe onerror=ran=1>";
  const typed = { c1: `${image} is missing and the build does not work.`, c2: `<p>${image} ${PROBLEM}</p>` };
  await write(page, "c2", typed.c2, "[problem=yes]");
  const shown = await write(page, "c1", typed.c1, "[problem=yes]");
  await shown.getByRole("button", { name: "Why?" }).click();
  assert.equal((await seen(shown, "dd"))[0], typed.c1);
  assert.equal(await page.locator("img").count(), 0);
  assert.equal(await page.evaluate(() => window.ran), undefined);
  assert.deepEqual(await submit(), { ...typed, s1: "", s2: "" });
  assert.ok(!server.requests.some(({ path }) => path === "/probe"));
});

test("follows a field that appears, is refilled, is reset, is hidden and goes", async (t) => {
  const { page } = await open(t, form({ fields: "" }));
  const field = (change, value) => page.locator("#c1").evaluate(change, value);
  await page.evaluate(
    (html) => document.forms[0].insertAdjacentHTML("afterbegin", html),
    `<textarea id="c1">${PROBLEM}</textarea>`,
  );
  await hint(page, "c1", "[problem=yes]");
  await field((element, text) => (element.value = text), PRAISE);
  await hint(page, "c1", "[problem=no]");
  await field((element) => element.form.reset());
  await hint(page, "c1", "[problem=yes]");
  await field((element) => (element.hidden = true));
  await hint(page, "c1", "[hidden]");
  await field((element) => element.remove());
  await page.locator("peer-hint").waitFor({ state: "detached" });
});

test("a hint stays out of a field's label and out of a row that it would squeeze", async (t) => {
  const fields = `<label>Method <textarea id="c1"></textarea></label>
    <div id="row" style="display: flex"><textarea id="c2" style="flex: 1"></textarea><button>Add</button></div>`;
  const { page } = await open(t, form({ head: tag(STANDARD), fields }));
  await write(page, "c1", PROBLEM, "[problem=yes]");
  assert.equal(await page.locator("label + peer-hint[for=c1], #row + peer-hint[for=c2]").count(), 2);
  await page.getByRole("link", { name: "Method", exact: true }).waitFor();
});

test("works inside a shadow root", async (t) => {
  const { page } = await open(t, form({ head: tag("data-manual"), fields: '<div id="app"></div>' }));
  await page.evaluate((html) => {
    const root = document.querySelector("#app").attachShadow({ mode: "open" });
    root.innerHTML = `${html}<peer-hint for="c1"></peer-hint>`;
    window.peerhint.attach({ root, scores: "select" });
  }, questions(1));
  await page.selectOption("#s1", "1");
  await write(page, "c1", PRAISE, "[next=name-problem]");
});
