// A smoke test in a stock Firefox, which Playwright cannot drive.
import assert from "node:assert/strict";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { findFirefox } from "../../../scripts/lib/programs.mjs";
import { PRAISE, PROBLEM, host, lastSubmit } from "./harness.mjs";

const executablePath = findFirefox();
const skip = !executablePath && "Firefox is not on PATH. Install it, or set PEERHINT_FIREFOX to its path.";

test("Firefox gives hints in a textarea and in TinyMCE, and submits what was typed", { skip }, async (t) => {
  const server = await host(t);
  // Firefox's own background requests go to a dead end, not to the internet. Loopback is never proxied.
  const port = Number(new URL((await host(t)).url).port);
  const proxy = {
    type: 1,
    http: "127.0.0.1",
    http_port: port,
    ssl: "127.0.0.1",
    ssl_port: port,
    failover_direct: false,
    allow_bypass: false,
  };
  const extraPrefsFirefox = Object.fromEntries(
    Object.entries(proxy).map(([name, value]) => [`network.proxy.${name}`, value]),
  );
  const browser = await puppeteer.launch({ browser: "firefox", executablePath, extraPrefsFirefox, timeout: 0 });
  t.after(() => browser.close());
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.text().startsWith("peerhint") && errors.push(message.text()));
  // Puppeteer's own waits do not see changes inside a shadow tree.
  const waitForShadow = (...selectors) =>
    page.waitForFunction(
      (outer, inner) => document.querySelector(outer)?.shadowRoot.querySelector(inner),
      {},
      ...selectors,
    );
  await page.goto(`${server.url}/hosts/moodle.html`);
  await page.evaluate(() => window.startEditor("tinymce8"));

  await page.type("#id_peercomment__idx_0", PRAISE);
  await page.waitForSelector("peer-hint[for=id_peercomment__idx_0][problem=no]");
  await page.click("#id_feedbackauthor_editor_ifr");
  await page.keyboard.type(PROBLEM);
  await page.waitForSelector("peer-hint[for=id_feedbackauthor_editor][problem=yes]");
  const chip = await page.$eval(".tox-tinymce + peer-hint >>> .stack > .card .chip", (element) => [
    element.textContent,
    getComputedStyle(element).display,
    element.offsetHeight > 0,
  ]);
  assert.deepEqual(chip, ["Points out a problem", "flex", true]);

  // The summary's link must carry focus into the editor's iframe.
  await (await waitForShadow("peer-summary", "a")).click();
  await page.keyboard.type("!");

  await page.evaluate(() => (document.body.style.color = "oklch(0.9 0 0)"));
  await waitForShadow("peer-hint", ".dark");

  await Promise.all([page.waitForNavigation(), page.click("[name=saveandclose]")]);
  const sent = lastSubmit(server);
  assert.deepEqual([sent.peercomment__idx_0, sent["feedbackauthor_editor[text]"]], [PRAISE, `<p>${PROBLEM}!</p>`]);
  assert.deepEqual(errors, []);
});
