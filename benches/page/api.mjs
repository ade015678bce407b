// Runs in the page, and in Node.
import { timeEach, warmUp } from "./timing.mjs";

/**
 * Times one function of the API, in a page or process that has not loaded the package before.
 *
 * @returns {Promise<number[]>} milliseconds for each input; for `load`, from the import to a detector
 */
export async function timeApi({ index, scratch, ownModel, options, method, others, warmUpMs, inputs }) {
  const begin = performance.now();
  const detector = await (await import(index)).load(ownModel ? { ...options, model: `${scratch}/${ownModel}` } : options);
  if (method === "load") return [performance.now() - begin];
  await warmUp(method === "score" ? detector.score : detector.analyze, others, warmUpMs);
  return timeEach(detector[method], inputs);
}
