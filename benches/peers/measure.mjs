// Runs in the page.
import { contenders } from "./contenders.mjs";

/** Long enough for V8 to have optimised the hot wasm and JavaScript. */
const WARM_UP_MS = 3000;

let analyze;

/** @returns {Promise<number>} milliseconds from the first request to the first result */
export async function start(name, text) {
  const begin = performance.now();
  analyze = await contenders[name]();
  await analyze(text);
  return performance.now() - begin;
}

/** @returns {Promise<number[]>} milliseconds for each timed comment, which is analysed once */
export async function measure({ warmUp, timed }) {
  const end = performance.now() + WARM_UP_MS;
  // The number makes each text new, or a cache would answer and the network would stay cold.
  for (let n = 0; performance.now() < end; n++) await analyze(`${n} ${warmUp[n % warmUp.length]}`);

  const times = [];
  for (const text of timed) {
    const begin = performance.now();
    await analyze(text);
    times.push(performance.now() - begin);
  }
  return times;
}
