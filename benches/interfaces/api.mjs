// The JavaScript API, wherever it runs. Each timing has a new process or page.
import path from "node:path";
import { pathToFileURL } from "node:url";
import { capture } from "../../scripts/lib/programs.mjs";
import { comments, resize } from "../lib/comments.mjs";
import { rubricModel } from "../lib/essays.mjs";
import { count, mean } from "../lib/figures.mjs";
import { longComments, warmUpComments } from "../lib/unseen.mjs";

/** Headless Chromium leaves the GPU alone unless it is asked, and on Linux reaches it through Vulkan. */
const VULKAN = process.platform === "linux" ? ["--enable-features=Vulkan", "--use-angle=vulkan"] : [];
const WITH_GPU = { webgpu: true, args: ["--enable-gpu", ...VULKAN] };

export const api = {
  node: (bench) =>
    timeFunctions(bench, "Node", "cpu", (job) => {
      const index = pathToFileURL(path.join(bench.pkg, "index.js"));
      const input = JSON.stringify({ ...job, index, scratch: bench.scratch() });
      return JSON.parse(capture(process.execPath, ["benches/interfaces/node.mjs"], { input }));
    }),

  chromium: (bench) => timeFunctions(bench, "Chromium, CPU", "cpu", (job) => inChromium(bench, job)),

  async webgpu(bench) {
    const adapter = await bench.inPage((page) => page.evaluate(hardwareAdapter), { launchOptions: WITH_GPU });
    if (adapter === undefined) {
      console.error("WebGPU is left out: there is no hardware adapter, and a software one says nothing about speed.");
      return [];
    }
    bench.versions.GPU = adapter;
    return timeFunctions(bench, "Chromium, WebGPU", "webgpu", (job) => inChromium(bench, job, WITH_GPU));
  },
};

/** In the page: the adapter's name, unless it is the CPU in disguise. */
async function hardwareAdapter() {
  const info = (await navigator.gpu?.requestAdapter({ powerPreference: "high-performance" }))?.info;
  if (!info || info.isFallbackAdapter) return undefined;
  const name = `${info.vendor} ${info.architecture} ${info.description}`.trim();
  return /swiftshader|llvmpipe|software/i.test(name) ? undefined : name;
}

function inChromium(bench, job, launchOptions) {
  const inPage = async (job) => (await import("/bench/api.mjs")).timeApi(job);
  const places = { index: "/pkg/index.js", scratch: "/scratch" };
  return bench.inPage((page) => page.evaluate(inPage, { ...job, ...places }), { launchOptions });
}

async function timeFunctions(bench, place, engine, run) {
  const warmUp = { others: await warmUpComments(bench), warmUpMs: bench.size(1000, 50) };
  const functions = {
    load: ["svm", "han"].map((model) => ({ input: `\`${model}\``, job: { options: { engine, model } } })),
    analyze: [],
    analyzeAll: [],
  };
  for (const size of [20, bench.size(5000, 200)]) {
    const inputs = await longComments(bench, bench.size(size === 20 ? 300 : 10, 2), size);
    functions.analyze.push({ input: `${count(size)} words`, size, job: { ...warmUp, inputs } });
  }
  for (const size of [100, bench.size(20_000, 200)]) {
    const inputs = [resize(comments(bench), size).map(({ text }) => text)];
    functions.analyzeAll.push({ input: `${count(size)} comments`, size, job: { ...warmUp, inputs } });
  }
  if (engine === "cpu") {
    functions.score = [];
    for (const size of [100, bench.size(2000, 200)]) {
      const job = { ...warmUp, ownModel: rubricModel(bench), inputs: await longComments(bench, 3, size) };
      functions.score.push({ input: `${count(size)} words`, size, job });
    }
  }

  const lines = [];
  for (const [method, cases] of Object.entries(functions)) {
    const timings = [];
    for (const { job, ...what } of cases) {
      timings.push({ ...what, milliseconds: mean(await run({ method, options: { engine }, ...job })) });
    }
    lines.push({ name: `\`${method}\` in ${place}`, timings });
  }
  return lines;
}
