// Runs in the page, and in Node.

/** Gives V8 time to optimise the hot wasm and JavaScript. */
export async function warmUp(analyze, texts, milliseconds) {
  const end = performance.now() + milliseconds;
  for (let n = 0; performance.now() < end; n++) await analyze(texts[n % texts.length]);
}

/** @returns {Promise<number[]>} milliseconds for each input, which `work` gets once */
export async function timeEach(work, inputs) {
  const times = [];
  for (const input of inputs) {
    const begin = performance.now();
    await work(input);
    times.push(performance.now() - begin);
  }
  return times;
}
