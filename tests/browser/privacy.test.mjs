import assert from "node:assert/strict";
import { test } from "node:test";
import { useChromium } from "./support/api.mjs";

const open = useChromium({ webgpu: true });

const TEXT = "The marmalade tests are missing and the build does not work.";

for (const engine of ["auto", "webgpu"]) {
  test(`on ${engine}, nothing is sent or stored after load, and it all works offline`, async (t) => {
    const { page, run, server, messages } = await open(t);
    await run(async ({ load, watchWasm }, engine) => {
      globalThis.wasm = watchWasm();
      globalThis.detector = await load({ engine });
    }, engine);
    const sent = [];
    page.context().on("request", (request) => sent.push(request.url()));
    page.on("websocket", (socket) => sent.push(socket.url()));
    const loadRequests = server.requests.length;

    async function use({ coach, summarize, failure }, text) {
      const { detector, wasm } = globalThis;
      // Starting afresh after a trap must need no download either.
      wasm.trapNext = detector.engine;
      await failure(detector.analyze(text));
      const [analysis] = await detector.analyzeAll([text]);
      return [coach(await detector.analyze(text)).does[0], summarize([{ text, analysis }]).problems];
    }
    assert.deepEqual(await run(use, TEXT), ["problem", 1]);
    await page.context().setOffline(true);
    assert.deepEqual(await run(use, TEXT), ["problem", 1]);

    assert.deepEqual(sent, []);
    assert.equal(server.requests.length, loadRequests);
    assert.doesNotMatch(JSON.stringify(messages), /marmalade/);
    const stored = await page.evaluate(async () => [
      ...Object.keys(localStorage),
      ...Object.keys(sessionStorage),
      ...(await indexedDB.databases()),
      ...(await caches.keys()),
      ...(await cookieStore.getAll()),
    ]);
    assert.deepEqual(stored, []);
  });
}
