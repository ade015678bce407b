// The service worker. Going offline is stopping the server: the browser's emulation does not reach a worker's requests.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { pkg } from "./support/index.mjs";
import { FOLDER, expectHints, hinted, shows, useSite } from "./support/site.mjs";

const openSite = useSite();

const built = (file) => readFileSync(path.join(pkg, file), "utf8");

/** Opens the demo, and waits for the worker to take charge of it. */
async function open(t, options) {
  const opened = await openSite(t, "", { context: { serviceWorkers: "allow" }, ...options });
  await opened.page.evaluate(async () => {
    const { serviceWorker } = navigator;
    if (!serviceWorker.controller) await new Promise((resolve) => (serviceWorker.oncontrollerchange = resolve));
  });
  return opened;
}

const canFetch = (page, url) =>
  page.evaluate(
    (address) =>
      fetch(address).then(
        ({ ok }) => ok,
        () => false,
      ),
    url,
  );

test("after one visit the site works with no server, even where the host redirects pages", async (t) => {
  const routes = {
    [`${FOLDER}setup.html`]: { status: 308, headers: { location: "setup" } },
    [`${FOLDER}setup`]: built("setup.html"),
  };
  const { page, server, site } = await open(t, { routes });
  assert.deepEqual(
    server.requests.filter(({ url }) => /(full|webgpu)\.wasm/.test(url)),
    [],
  );
  await server.close();

  await page.goto(`${site}?from=mail`);
  await expectHints(page);
  await page.getByRole("radio", { name: "SVM" }).click();
  await shows(page, "#running", "SVM on the CPU");
  for (const address of ["setup.html", "setup"]) {
    await page.goto(site + address);
    await hinted(page, "first", "[problem=yes]");
  }
  await page.goto(`${site}report.html`);
  assert.match(await page.title(), /report/i);
});

test("a big module is kept once it has been used, and other files in the folder never are", async (t) => {
  const routes = { [`${FOLDER}wasm/full.wasm`]: "module", [`${FOLDER}marks.csv`]: "private", "/other.js": "other" };
  const { page, server, site } = await open(t, { routes });
  for (const [url, ours] of [
    [`${site}wasm/full.wasm`, true],
    [`${site}marks.csv`, false],
    [`${server.url}/other.js`, false],
  ]) {
    const [response] = await Promise.all([page.waitForResponse(url), canFetch(page, url)]);
    assert.equal(response.fromServiceWorker(), ours, url);
  }
  await page.evaluate(async () => {
    while (!(await caches.match("wasm/full.wasm"))) await new Promise((resolve) => setTimeout(resolve, 50));
  });
  await server.close();
  assert.ok(await canFetch(page, "wasm/full.wasm"));
  assert.ok(!(await canFetch(page, "marks.csv")));
});

test("a newer deployment shows on the first load, and replaces the old copy but no one else's", async (t) => {
  const { page, server } = await open(t);
  const [old] = await page.evaluate(() => caches.keys());
  const neighbours = ["another app", old.replace(FOLDER, `${FOLDER}nested/`)];
  await page.evaluate((names) => Promise.all(names.map((name) => caches.open(name))), neighbours);

  const newer = built("index.html").replace(/<title>[^<]*/, "<title>Newer");
  server.routes[FOLDER] = server.routes[`${FOLDER}index.html`] = newer;
  await page.reload();
  assert.equal(await page.title(), "Newer");

  const build = old.split(" ").at(-1);
  server.routes[`${FOLDER}service-worker.js`] = built("service-worker.js").replaceAll(build, "newer");
  await page.evaluate(async () => {
    const { serviceWorker } = navigator;
    const changed = new Promise((resolve) => (serviceWorker.oncontrollerchange = resolve));
    await (await serviceWorker.ready).update();
    await changed;
  });
  await server.close();
  await page.reload();
  assert.equal(await page.title(), "Newer");
  assert.deepEqual(await page.evaluate(() => caches.keys()), [...neighbours, old.replace(build, "newer")]);
});
