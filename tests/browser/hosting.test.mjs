// Where the files are served from, and what is said when that goes wrong.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";
import { version } from "../../scripts/lib/project.mjs";
import { assertFailure, useChromium } from "./support/api.mjs";
import { CORS, pkg, serve } from "./support/index.mjs";

const open = useChromium();

const CORE = "/pkg/wasm/core.wasm";
const HAN = "/pkg/models/han.phm";
const core = readFileSync(path.join(pkg, "wasm/core.wasm"));

const verdict = async ({ load, comments }, options) =>
  (await (await load(options)).analyze(comments(1)[0])).labels.problem.verdict;
const loadFailure = ({ load, failure }, options) => failure(load(options));

async function otherOrigin(t, options) {
  const server = await serve(options);
  t.after(() => server.close());
  return server;
}

const packageRequests = ({ requests }) =>
  requests
    .map((request) => request.path)
    .filter((name) => name.startsWith("/pkg/"))
    .sort();

test("importing fetches nothing more, and the default model needs only the core module, once", async (t) => {
  const { run, server } = await open(t);
  await run(({ nextTimer }) => nextTimer());
  assert.deepEqual(packageRequests(server), ["/pkg/index.js"]);
  await run(({ load }) => Promise.all([load(), load({ model: "svm" })]).then(() => undefined));
  assert.deepEqual(packageRequests(server), ["/pkg/index.js", HAN, "/pkg/models/svm.phm", CORE]);
});

test("the full module is fetched for an encoder", async (t) => {
  const { run, server } = await open(t);
  assert.equal(
    await run(async ({ load }) => (await load({ model: "/fixtures/format-1/encoder.phm" })).method),
    "encoder",
  );
  assert.deepEqual(packageRequests(server), ["/pkg/index.js", CORE, "/pkg/wasm/full.wasm"]);
});

test("the wasm and the model are requested together", async (t) => {
  // Neither is answered until both are asked for.
  const waiting = [];
  const hold = () => new Promise((release) => waiting.push(release) === 2 && waiting.forEach((each) => each()));
  const { run } = await open(t, { routes: { [CORE]: hold, [HAN]: hold } });
  assert.equal(await run(verdict), "yes");
});

test("imported from a CDN, the module finds its files there", async (t) => {
  const cdn = await otherOrigin(t, { headers: CORS, mounts: { "/npm/peerhint@1/pkg/": pkg } });
  const { page, server } = await open(t);
  const method = await page.evaluate(
    async (url) => (await (await import(url)).load()).method,
    `${cdn.url}/npm/peerhint@1/pkg/index.js`,
  );
  assert.equal(method, "han");
  assert.deepEqual(packageRequests(server), []);
});

test("base names the folder of the files, with or without its last slash", async (t) => {
  const { run, server } = await open(t, { mounts: { "/static/peerhint/": pkg } });
  for (const base of ["static/peerhint", "/static/peerhint/"]) assert.equal(await run(verdict, { base }), "yes");
  assert.deepEqual(packageRequests(server), ["/pkg/index.js"]);
});

for (const type of ["application/octet-stream", "text/html"]) {
  test(`files served as ${type} load with no complaint`, async (t) => {
    const headers = (request) => ([CORE, HAN].includes(request.path) ? { "content-type": type } : {});
    const { run, messages } = await open(t, { headers });
    assert.equal(await run(verdict), "yes");
    assert.deepEqual(messages, []);
  });
}

test("a policy needs to allow no more than 'self' and 'wasm-unsafe-eval'", async (t) => {
  const headers = { "content-security-policy": "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'" };
  const { run, messages } = await open(t, { headers });
  assert.equal(await run(verdict), "yes");
  assert.deepEqual(messages, []);
});

describe("the error names the cause and the cure", () => {
  const LOGIN = '\ufeff\n<!DOCTYPE html><html lang="en"><title>Sign in</title>';
  const otherVersion = version.replace(/\d/g, "9");
  const edited = (from, to) => Buffer.from(core.toString("latin1").replaceAll(from, to), "latin1");

  for (const [fault, routes, code, ...patterns] of [
    ["wasm that is an HTML page", { [CORE]: LOGIN }, "html-page", /core\.wasm returned an HTML page/, /signing in/],
    ["a model that is an HTML page", { [HAN]: LOGIN }, "html-page", /han\.phm returned an HTML page/, /signing in/],
    ["a missing file", { [HAN]: { status: 404 } }, "download", /han\.phm returned HTTP status 404/, /uploaded/],
    ["wasm that is cut short", { [CORE]: core.subarray(0, 50_000) }, "bad-wasm", /core\.wasm/, /Upload it again/],
    [
      "wasm of another version",
      { [CORE]: edited(version, otherVersion) },
      "version-mismatch",
      new RegExp(otherVersion),
      /one release/,
    ],
    ["wasm with other imports", { [CORE]: edited("__wbg_new", "__wbg_old") }, "version-mismatch", /another version/],
  ]) {
    test(`for ${fault}, and load works once that is mended`, async (t) => {
      const { run, server } = await open(t, { routes });
      assertFailure(await run(loadFailure), code, ...patterns);
      for (const route of Object.keys(routes)) server.routes[route] = undefined;
      assert.equal(await run(verdict), "yes");
    });
  }

  test("for another origin that sends no CORS header", async (t) => {
    const other = await otherOrigin(t);
    const { run } = await open(t);
    assertFailure(await run(loadFailure, { base: `${other.url}/pkg/` }), "cors", /CORS/, /Access-Control-Allow-Origin/);
  });

  test("for a lost connection, which is not mistaken for CORS", async (t) => {
    const other = await otherOrigin(t, { headers: CORS });
    const { run, page } = await open(t);
    await run(() => undefined);
    await page.context().setOffline(true);
    assertFailure(await run(loadFailure, { base: `${other.url}/pkg/` }), "download", /connection/);
  });

  test("for a policy that forbids the download", async (t) => {
    const other = await otherOrigin(t, { headers: CORS });
    const { run } = await open(t, { headers: { "content-security-policy": "connect-src 'self'" } });
    assertFailure(await run(loadFailure, { base: `${other.url}/pkg/` }), "download", /connect-src/);
  });

  test("for a policy that forbids wasm", async (t) => {
    const { run } = await open(t, { headers: { "content-security-policy": "script-src 'self'" } });
    assertFailure(await run(loadFailure), "wasm-blocked", /Content-Security-Policy/, /'wasm-unsafe-eval'/);
  });

  test("for a browser with no WebAssembly", async (t) => {
    const { run } = await open(t);
    await run(() => delete globalThis.WebAssembly);
    assertFailure(await run(loadFailure), "wasm-blocked", /switched off/);
  });
});

describe(
  "on a processor without SSE4.1",
  { skip: process.arch !== "x64" && "V8 can turn SIMD off only on x64" },
  () => {
    const openWithoutSimd = useChromium({ args: ["--js-flags=--no-enable-sse4-1"] });

    test("the error names SIMD", async (t) => {
      const { run } = await openWithoutSimd(t);
      assertFailure(await run(loadFailure), "no-simd", /SIMD/, /Update the browser/);
    });
  },
);
