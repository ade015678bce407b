import { chromium } from "playwright-core";
import { findChromium } from "../../../scripts/lib/programs.mjs";

/**
 * Starts headless Chromium.
 *
 * @param {{ webgpu?: boolean, args?: string[] }} [options]  `webgpu` provides an adapter even with no GPU, in software
 * @returns {Promise<import("playwright-core").Browser>}
 */
export function launch({ webgpu = false, args = [] } = {}) {
  const executablePath = findChromium();
  if (!executablePath) throw new Error("Chromium is not on PATH. Install it, or set PEERHINT_CHROMIUM to its path.");
  return chromium.launch({ executablePath, args: [...(webgpu ? ["--enable-unsafe-webgpu"] : []), ...args] });
}

/**
 * Opens a page in a context of its own, which closes when the test ends.
 *
 * @param {import("node:test").TestContext} t
 * @param {import("playwright-core").Browser} browser
 * @param {import("playwright-core").BrowserContextOptions} [options]
 * @returns {Promise<{ page: import("playwright-core").Page, messages: { type: string, text: string }[], errors: Error[] }>}
 *   `messages` collects the console's output, and `errors` the page's uncaught exceptions
 */
export async function newPage(t, browser, options = {}) {
  const context = await browser.newContext(options);
  t.after(() => context.close());
  const page = await context.newPage();
  const messages = [];
  const errors = [];
  page.on("console", (message) => messages.push({ type: message.type(), text: message.text() }));
  page.on("pageerror", (error) => errors.push(error));
  return { page, messages, errors };
}
