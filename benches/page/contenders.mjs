// Runs in the page. Each contender loads itself and returns a function from a comment's text to its result.
// All run on the calling thread, on the CPU.

export const contenders = {
  async peerhint() {
    const { load } = await import("/pkg/index.js");
    return (await load({ engine: "cpu" })).analyze;
  },

  async "peerhint's encoder"() {
    const { load } = await import("/pkg/index.js");
    return (await load({ model: "/scratch/encoder.phm", engine: "cpu" })).analyze;
  },

  async "onnxruntime-web"() {
    // Its smallest build: wasm only.
    const ort = await import("/peers/onnxruntime-web/dist/ort.wasm.bundle.min.mjs");
    ort.env.wasm.numThreads = 1;
    const session = await ort.InferenceSession.create("/models/han.onnx");
    const idOf = vocabulary(14_000);
    return async (text) => {
      const sentences = text
        .toLowerCase()
        .split(/(?<=[.!?])\s+|\n+/)
        .map((sentence) => sentence.match(/[\w']+|\S/g))
        .filter(Boolean);
      const lengths = Int32Array.from(sentences, (words) => words.length);
      const shape = [Math.max(...lengths), sentences.length];
      const ids = new Int32Array(shape[0] * shape[1]);
      sentences.forEach((words, column) => words.forEach((word, row) => (ids[row * shape[1] + column] = idOf(word))));
      const { probabilities } = await session.run({
        words: new ort.Tensor(ids, shape),
        lengths: new ort.Tensor(lengths),
      });
      return probabilities.data;
    };
  },

  async "transformers.js"() {
    const { env, pipeline } = await import("/peers/@huggingface/transformers/dist/transformers.min.js");
    Object.assign(env, {
      allowRemoteModels: false,
      allowLocalModels: true,
      localModelPath: "/models/",
      useBrowserCache: false,
    });
    // By default it takes a larger build from a CDN, for WebGPU's sake. This is the one for the CPU alone.
    const runtime = `${location.origin}/peers/onnxruntime-web/dist/ort-wasm-simd-threaded`;
    Object.assign(env.backends.onnx.wasm, {
      numThreads: 1,
      wasmPaths: { mjs: `${runtime}.mjs`, wasm: `${runtime}.wasm` },
    });
    const embed = await pipeline("feature-extraction", "Xenova/all-MiniLM-L6-v2", { dtype: "q8", device: "wasm" });
    // A classifier would add one small dense layer to this.
    return (text) => embed(text, { pooling: "mean" });
  },
};

/** Gives words ids as they come, at the cost of a real vocabulary: one look-up each. 0 is for padding. */
function vocabulary(size) {
  const ids = new Map();
  return (word) => ids.get(word) ?? ids.set(word, 1 + (ids.size % (size - 1))).get(word);
}
