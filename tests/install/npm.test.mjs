// The package works outside the checkout, however it is installed and used. `npm run release` runs this.
import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync } from "node:fs";
import path from "node:path";
import { after, before, describe, test } from "node:test";
import { promisify } from "node:util";
import { build as vite } from "vite";
import webpack from "webpack";
import { capture, runTool } from "../../scripts/lib/programs.mjs";
import { launch, newPage, root, serve } from "../browser/support/index.mjs";
import { scratch, snapshot } from "./snapshot.mjs";

const SOURCES = {
  "npm pack": () => path.join(scratch, capture("npm", ["pack", "--silent", "--pack-destination", scratch]).trim()),
  git: () => `git+${snapshot()}`,
};

let browser;
before(async () => (browser = await launch({ webgpu: true })));
after(() => browser?.close());

/** Opens a page of the app under a sub-path, and waits for the widget to judge its comment. */
async function openApp(t, folder, file = "") {
  const server = await serve({ mounts: { "/course/app/": folder } });
  t.after(() => server.close());
  const { page, errors } = await newPage(t, browser);
  await page.goto(`${server.url}/course/app/${file}`);
  await page.locator("textarea").fill("The tests are missing and the build does not work.");
  await page.waitForSelector('peer-hint[problem="yes"]', { state: "attached" });
  assert.deepEqual(errors, []);
  return page;
}

/** Between them these need every wasm module and model that the bundler should have copied. */
async function assertFindsEveryFile(page) {
  for (const options of [{}, { model: "svm" }, { model: "svm", engine: "webgpu" }]) {
    assert.equal(await page.evaluate((options) => globalThis.problemVerdict(options), options), "yes");
  }
  assert.ok(await page.evaluate(() => globalThis.problemVerdict({ model: "/fixtures/format-1/encoder.phm" })));
}

for (const [name, source] of Object.entries(SOURCES)) {
  describe(`installed from ${name}`, () => {
    const app = path.join(scratch, name.replace(" ", "-"));
    const node = (...args) => capture(process.execPath, args, { cwd: app }).trim();

    before(() => {
      cpSync(path.join(root, "tests/install/app"), app, { recursive: true });
      capture("npm", ["install", source()], { cwd: app });
    });

    test("it brings no dependency and no source", () => {
      assert.deepEqual(
        readdirSync(path.join(app, "node_modules")).filter((entry) => !entry.startsWith(".")),
        ["peerhint"],
      );
      assert.ok(!existsSync(path.join(app, "node_modules/peerhint/src")));
    });

    test("it works by script tag", async (t) => {
      await openApp(t, app, "script-tag.html");
    });

    test("it works in Node", () => {
      assert.equal(
        node("--input-type=module", "--eval", 'await import("./main.js"); console.log(await problemVerdict())'),
        "yes",
      );
    });

    test("importing it in server rendering fetches nothing and defines nothing", () => {
      assert.equal(node("server.js"), "[]");
    });

    test("its types hold under strict TypeScript", () => {
      runTool("tsc", ["--strict", "--noEmit", "--module", "nodenext", "types.ts"], { cwd: app, stdio: "pipe" });
    });

    test("it works in a webpack production build", async (t) => {
      const out = path.join(app, "webpack");
      const stats = await promisify(webpack)({
        mode: "production",
        context: app,
        entry: "./main.js",
        output: { path: out },
        performance: false,
      });
      assert.ok(!stats.hasErrors() && !stats.hasWarnings(), stats.toString("errors-warnings"));
      cpSync(path.join(app, "webpack.html"), path.join(out, "index.html"));
      await assertFindsEveryFile(await openApp(t, out));
    });

    test("it works in a Vite production build", async (t) => {
      await vite({ root: app, base: "./", configFile: false, logLevel: "warn", build: { outDir: "vite" } });
      await assertFindsEveryFile(await openApp(t, path.join(app, "vite")));
    });
  });
}
