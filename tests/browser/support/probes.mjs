// Runs beside the package, in a page or in Node. It watches and disturbs the platform; the package has no test hooks.

/** Describes the error with which a promise rejects or a function throws. */
export async function failure(attempt) {
  try {
    await (typeof attempt === "function" ? attempt() : attempt);
  } catch (error) {
    return { name: error.name, code: error.code, message: error.message };
  }
  throw new Error("It was expected to fail, and succeeded.");
}

export const nextTimer = (ms = 0) => new Promise((resolve) => setTimeout(resolve, ms));

/** Repeats `action` until `done`, and names the condition if it never holds. */
export async function until(done, action) {
  for (let tries = 0; !done(); tries++) {
    if (tries === 2000) throw new Error(`This never held: ${done}`);
    await Promise.all([action?.(), nextTimer(100)]);
  }
}

/** Distinct comments of about 60 characters, of which the even ones point out a problem. */
export function comments(count) {
  return Array.from({ length: count }, (_, n) =>
    n % 2 === 0
      ? `The tests for part ${n} are missing and the build does not work.`
      : `Part ${n} is very well written and easy to follow. Great job!`,
  );
}

/** A module whose one export, `f`, runs `unreachable`: what a Rust panic does. */
const TRAP = [0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 3, 2, 1, 0, 7, 5, 1, 1, 102, 0, 0, 10, 5, 1, 3, 0, 0, 11];

/** Sees each call out of the wasm instances made from now on, and each call into them for an analysis. */
export function watchWasm() {
  const trap = new WebAssembly.Instance(new WebAssembly.Module(new Uint8Array(TRAP))).exports.f;
  const watch = {
    /** Set to "cpu" or "webgpu" to trap in the midst of that engine's next work. */
    trapNext: undefined,
    /** The engines that have run since this was last cleared. */
    ran: new Set(),
    /** A WeakRef to each instance's memory. */
    memories: [],
  };
  const watched = (engine, original) =>
    function (...args) {
      watch.ran.add(engine);
      if (watch.trapNext === engine) {
        watch.trapNext = undefined;
        trap();
      }
      return original.apply(this, args);
    };

  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = async (module, imports) => {
    // Node's own fetch is wasm too.
    const glue = Object.keys(imports).find((name) => name.endsWith("_bg.js"));
    if (!glue) return instantiate(module, imports);
    const engine = glue.includes("webgpu") ? "webgpu" : "cpu";
    for (const [name, value] of Object.entries(imports[glue])) {
      if (typeof value === "function") imports[glue][name] = watched(engine, value);
    }
    const instance = await instantiate(module, imports);
    if (engine === "cpu") {
      // An analysis on the CPU returns plain numbers, and never calls out.
      const exports = { ...instance.exports };
      for (const name of ["detector_analyze", "detector_analyzeAll"]) exports[name] = watched(engine, exports[name]);
      Object.defineProperty(instance, "exports", { value: exports });
    }
    watch.memories.push(new WeakRef(instance.exports.memory));
    return instance;
  };
  return watch;
}

/**
 * Counts compute dispatches, compute pipelines and buffers read back, lists the size of each upload in bytes, and keeps
 * the devices.
 *
 * @param {{ adapter?: "hardware" | "software" | "none" }} [options]  what the page is told that it has
 */
export function watchGpu({ adapter } = {}) {
  const watch = { dispatches: 0, pipelines: 0, readBacks: 0, uploads: [], adapterAnswers: 0, devices: [] };
  const wrap = (prototype, name, replacement) => {
    const original = prototype[name];
    prototype[name] = function (...args) {
      return replacement(() => original.apply(this, args), args);
    };
  };
  for (const [counter, prototype, names] of [
    ["dispatches", GPUComputePassEncoder.prototype, ["dispatchWorkgroups", "dispatchWorkgroupsIndirect"]],
    ["pipelines", GPUDevice.prototype, ["createComputePipeline", "createComputePipelineAsync"]],
    ["readBacks", GPUBuffer.prototype, ["mapAsync"]],
  ]) {
    for (const name of names) {
      wrap(prototype, name, (call) => {
        watch[counter]++;
        return call();
      });
    }
  }
  wrap(GPUQueue.prototype, "writeBuffer", (write, [, , data, offset = 0, size]) => {
    // For a typed array, the offset and the size count elements.
    const unit = data.BYTES_PER_ELEMENT ?? 1;
    watch.uploads.push(size === undefined ? data.byteLength - offset * unit : size * unit);
    write();
  });
  wrap(GPUDevice.prototype, "createBuffer", (create, [{ mappedAtCreation, size }]) => {
    if (mappedAtCreation) watch.uploads.push(size);
    return create();
  });
  wrap(GPU.prototype, "requestAdapter", async (request) => {
    const found = adapter === "none" ? null : await request();
    watch.adapterAnswers++;
    return found;
  });
  wrap(GPUAdapter.prototype, "requestDevice", async (request) => {
    const device = await request();
    watch.devices.push(device);
    return device;
  });
  if (adapter) Object.defineProperty(GPUAdapterInfo.prototype, "isFallbackAdapter", { value: adapter === "software" });
  return watch;
}

/** The names of the files fetched from now on, listed as soon as each is asked for. */
export function watchFetch() {
  const names = [];
  const { fetch } = globalThis;
  globalThis.fetch = (url, options) => {
    names.push(String(url).split("/").at(-1));
    return fetch(url, options);
  };
  return names;
}

/**
 * Replaces the clock, so that a test decides which engine is faster and the machine does not.
 *
 * @param {{ cpu: number, webgpu?: number }} costs  the milliseconds that any one run of each engine seems to take
 */
export function fakeClock(costs) {
  const { ran } = watchWasm();
  let now = 0;
  performance.now = () => {
    // WebGPU may be starting up in the background while the CPU works.
    now += costs[ran.has("cpu") ? "cpu" : [...ran][0]] ?? 0;
    ran.clear();
    return now;
  };
}
