// Runs in the page.
import { contenders } from "./contenders.mjs";
import { timeEach, warmUp } from "./timing.mjs";

let analyze;

/** @returns {Promise<number>} milliseconds from the first request to the first result */
export async function start(name, text) {
  const begin = performance.now();
  analyze = await contenders[name]();
  await analyze(text);
  return performance.now() - begin;
}

/** @returns {Promise<number[]>} milliseconds for each timed text, which is analysed once */
export async function measure({ others, warmUpMs, timed }) {
  await warmUp(analyze, others, warmUpMs);
  return timeEach(analyze, timed);
}
