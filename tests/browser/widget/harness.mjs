// What the widget's tests share: a plain review form, comments that any sound model gets right, and ways to wait.
import assert from "node:assert/strict";
import path from "node:path";
import { after, before } from "node:test";
import { launch, newPage, root, serve } from "../support/index.mjs";

export const PROBLEM = "The tests are missing and the build does not work.";
export const FIX = "The diagram is missing and the text is confusing. You should add a class diagram.";
export const PRAISE = "The introduction is very well written and easy to follow.";
export const STOCK_PRAISE = "Great job, well done!";
export const INSULT = "This is lazy garbage and you are an idiot.";

export const hosts = path.join(root, "tests", "browser", "widget", "hosts");

/** The script tag. Attribute values are written in single quotes, so they can hold JSON. */
export const tag = (attributes = "", folder = "/pkg") =>
  `<script src="${folder}/peerhint.js" ${attributes} defer></script>`;

export const STANDARD = 'data-fields="textarea" data-scores="select"';

/** Questions with the fields #c1, #c2, … and the scores #s1, #s2, …, from 1 to 5. */
export const questions = (count) =>
  Array.from({ length: count }, (_, index) => index + 1)
    .map(
      (n) => `<div><p><label for="c${n}">Question ${n}</label>
        <select id="s${n}" name="s${n}" aria-label="Score ${n}"><option value="">Score<option>1<option>2<option>3<option>4<option>5</select></p>
        <textarea id="c${n}" name="c${n}" rows="3" cols="30"></textarea></div>`,
    )
    .join("");

/** A whole page with no inline style or script of its own. */
export const form = ({ head = tag(STANDARD), fields = questions(1) } = {}) =>
  `<!doctype html><html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
  <title>Review</title>${head}</head><body><main><h1>Review</h1>
  <form method="post" action="/submit">${fields}<p><button id="send">Send</button></p></form></main></body></html>`;

/** A server for a page, with the platforms' fixtures under /hosts/. */
export async function host(t, html, { routes, mounts, headers } = {}) {
  const server = await serve({
    routes: { "/": html, "/submit": "Thank you", ...routes },
    mounts: { "/hosts/": hosts, ...mounts },
    headers,
  });
  t.after(() => server.close());
  return server;
}

/** Runs in the page before its scripts, and keeps what the widget tells it. */
function recordEvents() {
  window.heard = { result: [], submit: [], ready: [], error: [] };
  for (const [name, list] of Object.entries(window.heard)) {
    document.addEventListener(`peerhint-${name}`, ({ detail }) => list.push(detail));
  }
}

/**
 * Starts Chromium for the enclosing file. Each test fails on an uncaught error in its page, and on a console message
 * from the widget that it has not taken with `complaints()`.
 */
export function useWidget() {
  let browser;
  before(async () => (browser = await launch()));
  after(() => browser?.close());

  /** `html` is the page, or the path of a fixture. `clock` stops time, which then passes only by `page.clock.runFor`. */
  return async function open(t, html, { context, clock, ...serverOptions } = {}) {
    const isPath = html.startsWith("/");
    const server = await host(t, isPath ? undefined : html, serverOptions);
    const { page, messages, errors } = await newPage(t, browser, context);
    const complaints = () =>
      messages
        .splice(0)
        .map(({ text }) => text)
        .filter((text) => text.startsWith("peerhint"));
    t.after(() => assert.deepEqual([...errors, ...complaints()], []));

    await page.addInitScript(recordEvents);
    if (clock) {
      await page.clock.install({ time: 0 });
      await page.clock.pauseAt(60_000);
    }
    await page.goto(server.url + (isPath ? html : "/"));

    /** Clicks a button, and gives what the server then received. */
    async function submit(button = "#send") {
      await Promise.all([page.waitForResponse("**/submit"), page.click(button)]);
      return lastSubmit(server);
    }
    return { page, server, messages, complaints, submit };
  };
}

export function lastSubmit(server) {
  return Object.fromEntries(new URLSearchParams(server.requests.findLast(({ path }) => path === "/submit").body));
}

/** Waits for the hint of the field with this id to match a selector such as `[problem=yes]`, and gives the hint. */
export async function hint(page, id, state = "") {
  const locator = page.locator(`peer-hint[for="${id}"]`);
  await locator.and(page.locator(`peer-hint${state}`)).waitFor({ state: "attached" });
  return locator;
}

/** Writes a comment and leaves the field, which needs no pause. */
export async function write(page, id, text, state) {
  await page.fill(`#${id}`, text);
  await page.locator(`#${id}`).blur();
  return hint(page, id, state);
}

/** The texts of the parts of a hint or summary that can be seen. */
export const seen = (locator, part) => locator.locator(part).filter({ visible: true }).allInnerTexts();

export const heard = (page, name) => page.evaluate((event) => window.heard[event], name);

/** Waits for the summary to hold a text, and gives the summary. */
export async function summary(page, text) {
  const locator = page.locator("peer-summary");
  await locator.getByText(text).first().waitFor();
  return locator;
}

/**
 * Attaches the module build, as `window.widget`, to a real detector that a test can watch. `window.asked` lists the
 * texts that it was given, and `window.alter(analysis, text)`, if set, can change or hold back each result.
 */
export function attachWatched(page, options = { fields: "textarea", scores: "select" }, labels = undefined) {
  return page.evaluate(
    async ([settings, ownLabels]) => {
      const [{ load }, { attach }] = await Promise.all([import("/pkg/index.js"), import("/pkg/widget.js")]);
      const real = await load();
      window.asked = [];
      const analyze = async (text) => {
        window.asked.push(text);
        const analysis = await real.analyze(text);
        return window.alter ? window.alter(analysis, text) : analysis;
      };
      window.widget = attach({ ...settings, detector: { ...real, labels: ownLabels ?? real.labels, analyze } });
      await window.widget.ready();
    },
    [options, labels],
  );
}

/** The texts that the watched detector was given, apart from empty ones. */
export const asked = (page) => page.evaluate(() => window.asked.filter(Boolean));
