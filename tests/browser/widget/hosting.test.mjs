// The script tag wherever an instructor puts it. In every case the form submits exactly what was typed.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";
import { version } from "../../../scripts/lib/project.mjs";
import { CORS, pkg } from "../support/index.mjs";
import { PRAISE, PROBLEM, STANDARD } from "./harness.mjs";
import { form, heard, hint, host, questions, seen, summary, tag, useWidget, write } from "./harness.mjs";

const open = useWidget();

const CORE = "/pkg/wasm/core.wasm";
const HAN = "/pkg/models/han.phm";
const TYPED = { c1: PROBLEM, s1: "", c2: PRAISE, s2: "" };

const page2 = (head = tag(STANDARD)) => form({ head, fields: questions(2) });
const binaries = ({ requests }) =>
  requests
    .map((request) => request.path)
    .filter((name) => /\.(wasm|phm)$/.test(name))
    .sort();

async function assertHintsWork({ page, messages, submit }) {
  await write(page, "c2", PRAISE);
  const shown = await write(page, "c1", PROBLEM, "[problem=yes]");
  assert.deepEqual(await seen(shown, ".chip"), ["Points out a problem"]);
  assert.equal(await shown.locator(".stack > .card").evaluate((card) => getComputedStyle(card).display), "grid");
  await summary(page, "2 comments");
  assert.equal(await page.locator("peer-hint, peer-summary").count(), 3);
  assert.equal((await heard(page, "result")).length, 2);
  assert.deepEqual(messages, []);
  assert.deepEqual(await submit(), TYPED);
}

describe("hints work", () => {
  test("with the files on another origin that sends CORS headers", async (t) => {
    const cdn = await host(t, "", { headers: CORS });
    const opened = await open(t, page2(tag(STANDARD, `${cdn.url}/pkg`)));
    await assertHintsWork(opened);
    assert.deepEqual([binaries(cdn), binaries(opened.server)], [[HAN, CORE], []]);
  });

  test("under a sub-path", async (t) => {
    const opened = await open(t, page2(tag(STANDARD, "/~course/tools")), { mounts: { "/~course/tools/": pkg } });
    await assertHintsWork(opened);
    assert.deepEqual(binaries(opened.server), ["/~course/tools/models/han.phm", "/~course/tools/wasm/core.wasm"]);
  });

  test("with the wrong content type for wasm", async (t) => {
    const headers = (request) => (request.path === CORE ? { "content-type": "text/plain" } : {});
    await assertHintsWork(await open(t, page2(), { headers }));
  });

  test("under a policy that allows wasm, but no styles, workers or markup from strings", async (t) => {
    const policy =
      "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self'; img-src 'self'; require-trusted-types-for 'script'";
    await assertHintsWork(await open(t, page2(), { headers: { "content-security-policy": policy } }));
  });

  test("with the tag included twice", async (t) => {
    const opened = await open(t, page2(tag(STANDARD).repeat(2)));
    await assertHintsWork(opened);
    assert.deepEqual(binaries(opened.server), [HAN, CORE]);
  });

  test("with a tag in the head that is not deferred", async (t) => {
    await assertHintsWork(await open(t, page2(tag(STANDARD).replace(" defer", ""))));
  });

  test("offline, and no request carries review text", async (t) => {
    const { page, server } = await open(t, page2());
    await hint(page, "c1", "[state=ready]");
    const requests = [];
    page.on("request", (request) => requests.push(request.url()));
    await page.context().setOffline(true);
    await write(page, "c1", PROBLEM, "[problem=yes]");
    await summary(page, "1 comment");
    assert.deepEqual(
      requests.filter((url) => !url.endsWith("/favicon.ico")),
      [],
    );
    assert.doesNotMatch(JSON.stringify(server.requests), /missing/);
    assert.deepEqual(await page.evaluate(() => [localStorage.length, sessionStorage.length, document.cookie]), [
      0,
      0,
      "",
    ]);
  });
});

describe("one console message names the cause and the cure", () => {
  async function assertOneMessage({ page, complaints, submit }, ...patterns) {
    await write(page, "c2", PRAISE, "[state=failed]");
    await write(page, "c1", PROBLEM);
    assert.deepEqual(await seen(page, "peer-hint, peer-summary"), []);
    assert.deepEqual(await submit(), TYPED);
    const [message, ...others] = complaints();
    assert.deepEqual(others, []);
    for (const pattern of patterns) assert.match(message, pattern);
  }

  test("for missing CORS headers", async (t) => {
    const cdn = await host(t, "");
    await assertOneMessage(
      await open(t, page2(tag(STANDARD, `${cdn.url}/pkg`))),
      /CORS/,
      /Access-Control-Allow-Origin/,
    );
  });

  for (const file of [CORE, HAN]) {
    test(`for an HTML page at ${file}`, async (t) => {
      const opened = await open(t, page2(), { routes: { [file]: "<!doctype html><title>Sign in</title>" } });
      await assertOneMessage(opened, new RegExp(`${file} returned an HTML page`), /signing in/);
    });
  }

  test("for a script and wasm of different versions", async (t) => {
    const script = readFileSync(path.join(pkg, "peerhint.js"), "utf8").replaceAll(version, "0.0.1-old");
    await assertOneMessage(
      await open(t, page2(), { routes: { "/pkg/peerhint.js": script } }),
      /0\.0\.1-old/,
      /one release/,
    );
  });

  test("for a policy that forbids wasm, even with the tag included twice", async (t) => {
    const opened = await open(t, page2(tag(STANDARD).repeat(2)), {
      headers: { "content-security-policy": "script-src 'self'" },
    });
    await assertOneMessage(opened, /Content-Security-Policy/, /'wasm-unsafe-eval'/);
  });
});

test("a page with no review form fetches nothing but the script, until a form appears", async (t) => {
  const head = tag('data-preset="moodle" data-norms="norms.json" data-messages="messages.json"');
  const routes = { "/norms.json": "{}", "/messages.json": "{}" };
  const { page, server } = await open(t, form({ head }), { routes, clock: true });
  await page.fill("#c1", PROBLEM);
  await page.clock.runFor(60_000);
  await page.waitForLoadState("networkidle");
  assert.deepEqual(
    server.requests.map((request) => request.path).filter((name) => name !== "/favicon.ico"),
    ["/", "/pkg/peerhint.js"],
  );

  await page.evaluate(() =>
    document.body.insertAdjacentHTML("beforeend", '<textarea name="peercomment__idx_0"></textarea>'),
  );
  await Promise.all([page.waitForResponse(`**${HAN}`), page.clock.runFor(100)]);
});

test("forty fields share one model, even across two widgets", async (t) => {
  const { page, server } = await open(
    t,
    form({ head: tag('data-fields="textarea:not(#c40)"'), fields: questions(40) }),
  );
  await page.evaluate((text) => {
    window.peerhint.attach({ fields: "#c40" });
    for (const field of document.querySelectorAll("textarea")) field.value = text;
  }, PROBLEM);
  await page.waitForFunction(() => document.querySelectorAll("peer-hint[problem=yes]").length === 40);
  assert.deepEqual(binaries(server), [HAN, CORE]);
  assert.equal(await page.evaluate(() => new Set(window.heard.ready.map(({ detector }) => detector)).size), 1);
});
