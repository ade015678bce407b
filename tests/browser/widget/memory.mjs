// Work that must leave nothing behind, and ways to count what it left. The leak tests and benches/widget.mjs share them.

/** Runs in the page before its scripts. Keeps count of running intervals, and a weak hold on each wasm memory. */
export function watchResources() {
  const { instantiate } = WebAssembly;
  const { setInterval, clearInterval } = window;
  window.resources = { memories: [], intervals: new Set() };
  WebAssembly.instantiate = async (...args) => {
    const instance = await instantiate(...args);
    window.resources.memories.push(new WeakRef(instance.exports.memory));
    return instance;
  };
  window.setInterval = (...args) => {
    const id = setInterval(...args);
    window.resources.intervals.add(id);
    return id;
  };
  window.clearInterval = (id) => {
    window.resources.intervals.delete(id);
    clearInterval(id);
  };
}

/** What the page holds after garbage collection. */
export async function holdings(page) {
  const devtools = await page.context().newCDPSession(page);
  // Layout lets go of removed nodes at the next frame, and the DOM's collector can need a second pass.
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  for (let pass = 0; pass < 2; pass++) await devtools.send("HeapProfiler.collectGarbage");
  const { nodes, jsEventListeners } = await devtools.send("Memory.getDOMCounters");
  const { usedSize } = await devtools.send("Runtime.getHeapUsage");
  await devtools.detach();
  const own = await page.evaluate(() => {
    const memories = window.resources.memories.flatMap((memory) => memory.deref() ?? []);
    return {
      intervals: window.resources.intervals.size,
      wasmInstances: memories.length,
      wasmBytes: memories.reduce((sum, { buffer }) => sum + buffer.byteLength, 0),
    };
  });
  return { nodes, listeners: jsEventListeners, heapBytes: usedSize, ...own };
}

/** Adds a form of two comments to the page, waits for their hints, draws its summary, and removes it: `count` times. */
export function mountAndUnmount(page, count) {
  return page.evaluate(async (times) => {
    const { widget } = window.peerhint;
    for (let n = 0; n < times; n++) {
      const form = document.body.appendChild(document.createElement("form"));
      form.innerHTML = `<textarea>The tests for part ${n} are missing.</textarea><div contenteditable>Well written.</div>`;
      let results = 0;
      await new Promise((done) => {
        form.addEventListener("peerhint-result", () => ++results === 2 && done());
        widget.refresh();
      });
      widget.refresh();
      form.remove();
      widget.refresh();
    }
  }, count);
}

/** Has #c1 analysed and its hint drawn for `count` different texts, numbered from `from`. */
export function analyseMany(page, from, count) {
  return page.evaluate(
    async ([first, times]) => {
      const field = document.querySelector("#c1");
      const channel = new MessageChannel();
      // A word of letters for each number, so that no cache can take two sentences for one.
      const word = (n) => n.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[digit]);
      for (let n = first; n < first + times; n++) {
        field.value = `The tests for the ${word(n)} part are ${n % 2 ? "missing" : "very well written"}.`;
        const result = new Promise((done) => document.addEventListener("peerhint-result", done, { once: true }));
        // A submit has the field analysed at once, with no wait for a pause.
        field.form.dispatchEvent(new Event("submit"));
        await result;
        await new Promise((done) => (channel.port1.onmessage = done) && channel.port2.postMessage(0));
      }
      channel.port1.close();
    },
    [from, count],
  );
}
