// What the tests of the static site share.
import assert from "node:assert/strict";
import path from "node:path";
import { after, before } from "node:test";
import { pathToFileURL } from "node:url";
import { launch, newPage, pkg, serve } from "./index.mjs";

/** The site is always served under a sub-path, as on GitHub Pages, so an absolute path in it fails every test. */
export const FOLDER = "/courses/psy%20101/hints/";

/** A comment that any sound model gets right. */
export const PROBLEM = "The tests are missing and the build does not work.";

export const onDisk = (file) => pathToFileURL(path.join(pkg, file)).href;

/** Starts Chromium for the enclosing file. Each test fails on an uncaught error or a breach of the page's own policy. */
export function useSite(browserOptions) {
  let browser;
  before(async () => (browser = await launch(browserOptions)));
  after(() => browser?.close());

  /** `file` is relative to the site, or a whole URL. `prepare(page)` runs before it is opened. */
  return async function open(t, file, { context, prepare, ...serverOptions } = {}) {
    const server = await serve({ mounts: { [FOLDER]: pkg }, ...serverOptions });
    t.after(() => server.close());
    const { page, messages, errors } = await newPage(t, browser, { serviceWorkers: "block", ...context });
    const breaches = () => messages.filter(({ text }) => text.includes("Content Security Policy"));
    t.after(() => assert.deepEqual([...errors, ...breaches()], []));
    const requested = [];
    page.context().on("request", (request) => requested.push(request.url()));
    await prepare?.(page);
    const site = server.url + FOLDER;
    await page.goto(new URL(file, site).href);
    return { page, server, site, requested };
  };
}

/** Waits for the hint of the field with this id to match a selector such as `[problem=yes]`. */
export const hinted = (page, id, state) => page.locator(`peer-hint[for=${id}]${state}`).waitFor({ state: "attached" });

export const shows = (page, selector, text) =>
  page.locator(selector).getByText(text).filter({ visible: true }).first().waitFor();

/** Shows that the demo's model is at work, on a comment that it has not seen. */
export async function expectHints(page) {
  await page.fill("#results", PROBLEM);
  await hinted(page, "results", "[problem=yes]");
}
