import { gzipSync } from "node:zlib";
import { warmUpComments } from "./unseen.mjs";

/**
 * Loads one of page/contenders.mjs in a new page, `restMs` after opening it. If there are `timed` texts, warms it up
 * and then times those.
 *
 * @returns {Promise<{ first: number, times?: number[], gzipped?: Record<string, number> }>} milliseconds to the first
 *   result and for each text; with `weigh`, the bytes of each file that it fetched
 */
export async function visit(bench, contender, { timed, weigh = false, mounts, restMs = 0 } = {}) {
  const others = await warmUpComments(bench);
  const work = async (page, server) => {
    const harness = await page.evaluateHandle(() => import("/bench/measure.mjs"));
    await page.waitForTimeout(restMs);
    server.requests.length = 0;
    const first = await harness.evaluate(({ start }, args) => start(...args), [contender, others[0]]);
    const texts = { others, warmUpMs: bench.size(3000, 100), timed };
    const times = timed && (await harness.evaluate(({ measure }, args) => measure(args), texts));
    return { first, times, gzipped: weigh ? await gzippedFiles(server) : undefined };
  };
  return bench.inPage(work, { mounts });
}

async function gzippedFiles(server) {
  const sizes = {};
  for (const file of new Set(server.requests.map((request) => request.path))) {
    const response = await fetch(server.url + file);
    if (response.status === 200) sizes[file] = gzipSize(await response.arrayBuffer());
  }
  return sizes;
}

export const gzipSize = (bytes) => gzipSync(bytes, { level: 9 }).length;
