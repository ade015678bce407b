// Keyboard, screen readers, colours and isolation.
import assert from "node:assert/strict";
import { test } from "node:test";
import { FIX, INSULT, PRAISE, PROBLEM, STANDARD } from "./harness.mjs";
import { form, hint, questions, seen, summary, tag, useWidget, write } from "./harness.mjs";

const open = useWidget();

const styled = (css, attributes = "") => `${tag(`${STANDARD} ${attributes}`)}<style>${css}</style>`;
const style = (locator, ...names) =>
  locator.evaluate((element, list) => list.map((name) => getComputedStyle(element)[name]), names);
const card = (shown) => shown.locator(".stack > .card");

for (const scheme of ["light", "dark"]) {
  test(`every state passes axe-core and fits 320 px, in the ${scheme} theme`, async (t) => {
    const norms =
      '{"format":"peerhint-norms","version":1,"reviews":9,"comments":90,"problemShare":0.4,"suggestionShare":0.2}';
    const head = styled(
      `:root { color-scheme: ${scheme}; background: Canvas } button, select { min-height: 24px }`,
      `data-norms='${norms}'`,
    );
    const { page } = await open(t, form({ head, fields: questions(7) }), {
      context: { viewport: { width: 320, height: 2400 } },
    });
    await page.selectOption("#s3", "1");
    const texts = [
      `${PRAISE} ${FIX}`,
      `${PROBLEM} ${"w".repeat(40)}`,
      PRAISE,
      INSULT,
      PRAISE,
      "Le rapport est très clair et bien présenté.",
    ];
    for (const [index, text] of texts.entries()) await write(page, `c${index + 1}`, text, "[problem]");
    await (await hint(page, "c1")).getByRole("button", { name: "Why?" }).click();
    await (await hint(page, "c5")).getByRole("button", { name: "Hide hints" }).click();
    await page.focus("#c7");
    await summary(page, "6 comments");
    assert.equal(await page.locator(".box.dark").count(), scheme === "dark" ? 8 : 0);

    await page.addScriptTag({ url: "/node_modules/axe-core/axe.min.js" });
    const { violations, passes } = await page.evaluate(() =>
      window.axe.run({ rules: { "target-size": { enabled: true } } }),
    );
    assert.deepEqual(
      violations.map(({ id, nodes }) => [id, nodes.map(({ html }) => html)]),
      [],
    );
    const contrasted = passes.find(({ id }) => id === "color-contrast").nodes;
    assert.ok(
      contrasted.some(({ html }) => html.includes('class="chip"')),
      "axe looked inside the hints",
    );
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
  });
}

test("a hint is explained, dismissed and restored by keyboard, and an empty one is no tab stop", async (t) => {
  const { page } = await open(t, form());
  const focused = () =>
    page.evaluate(() => {
      const element = document.activeElement.shadowRoot?.activeElement ?? document.activeElement;
      return element.ariaLabel ?? element.textContent;
    });
  const press = async (key) => page.keyboard.press(key).then(focused);
  await page.focus("#c1");
  assert.equal(await press("Tab"), "Send");

  await page.fill("#c1", PROBLEM);
  const shown = await hint(page, "c1", "[problem=yes]");
  assert.equal(await press("Tab"), "Why?");
  await press("Enter");
  assert.equal(await shown.getByRole("button", { expanded: true }).count(), 1);
  assert.deepEqual(await seen(shown, "dd"), [PROBLEM]);
  assert.equal(await press("Tab"), "Hide hints for this comment");
  assert.equal(await press("Space"), "Show hints");

  await write(page, "c1", PRAISE, "[problem=no]");
  assert.deepEqual(await seen(shown, ".chip, button"), ["Show hints"]);
  assert.equal(await shown.getByRole("status").textContent(), "");
  await shown.getByRole("button").press("Enter");
  assert.equal(await focused(), "Hide hints for this comment");
  assert.deepEqual(await seen(shown, ".chip"), ["Gives praise"]);
});

test("a screen reader hears a hint once, when the student's edit changes it, and as the field's description", async (t) => {
  const { page } = await open(
    t,
    form({ fields: `<label for="c1">Method</label><textarea id="c1">${PRAISE}</textarea>` }),
  );
  const status = (await hint(page, "c1", "[problem=no]")).locator("[role=status][aria-live=polite]");
  assert.equal(await status.textContent(), "", "a saved draft is not read out");
  await status.evaluate((region) => {
    window.spoken = [];
    new MutationObserver(() => window.spoken.push(region.textContent)).observe(region, { childList: true });
  });
  for (const [index, text] of [PROBLEM, `${PROBLEM} `, "The diagram is missing and the links do not work."].entries()) {
    await write(page, "c1", text);
    await page.waitForFunction((count) => window.heard.result.length === count, index + 2);
  }
  const words = "Points out a problem. How could the author fix it? A suggestion would help.";
  assert.deepEqual(await page.evaluate(() => window.spoken), [words]);

  const { nodes } = await (await page.context().newCDPSession(page)).send("Accessibility.getFullAXTree");
  const field = nodes.find(({ role }) => role?.value === "textbox");
  assert.deepEqual([field.name.value, field.description.value], ["Method", words]);
});

test("each label has its own icon as well as its words and colour", async (t) => {
  const { page } = await open(t, form());
  const shown = await write(page, "c1", `${PRAISE} ${FIX}`, "[praise=yes][suggestion=yes]");
  const icons = await card(shown)
    .locator(".chip path")
    .evaluateAll((paths) => paths.map((one) => one.getAttribute("d")));
  assert.equal(new Set(icons).size, 3);
});

test("the theme follows the page and not the system, unless it is set", async (t) => {
  const { page } = await open(t, form(), { context: { colorScheme: "dark" } });
  const shown = await write(page, "c1", PROBLEM, "[problem=yes]");
  const light = await style(card(shown), "backgroundColor");
  assert.equal(await shown.locator(".dark").count(), 0);

  await page.addStyleTag({ content: "body { background: #111; color: oklch(0.9 0.02 250) }" });
  await shown.locator(".dark").waitFor();
  assert.notDeepEqual(await style(card(shown), "backgroundColor"), light);
  await page.evaluate(() => window.peerhint.widget.configure({ theme: "light" }));
  assert.deepEqual(await style(card(shown), "backgroundColor"), light);
});

test("the page's styles stay out, the hint's stay in, and custom properties get through", async (t) => {
  const css = `body { color: maroon; font: italic 40px/3 serif; letter-spacing: 5px; text-transform: uppercase }
    div, span, p, button, .chip { display: inline !important; font-size: 50px !important }
    :root { --peerhint-problem: rgb(1, 2, 3); --peerhint-font-size: 15px }`;
  const { page } = await open(t, form({ head: styled(css), fields: `${questions(1)}<b class="card">Ours</b>` }));
  const shown = await write(page, "c1", PROBLEM, "[problem=yes]");
  assert.deepEqual(
    await style(
      card(shown).locator(".chip"),
      "display",
      "fontSize",
      "fontStyle",
      "letterSpacing",
      "textTransform",
      "color",
    ),
    ["flex", "15px", "normal", "normal", "none", "rgb(1, 2, 3)"],
  );
  assert.deepEqual(await style(page.locator("b.card"), "display", "borderTopWidth"), ["inline", "0px"]);
  assert.deepEqual(
    await page.evaluate(() => [document.styleSheets.length, document.adoptedStyleSheets.length]),
    [1, 0],
  );
});
