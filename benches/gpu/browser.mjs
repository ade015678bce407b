// The JavaScript API on each engine. Each timing has a new page.
import { inChromium } from "../interfaces/api.mjs";
import { comments, resize } from "../lib/comments.mjs";
import { encoderModel } from "../lib/encoder.mjs";
import { count, mean } from "../lib/figures.mjs";
import { newComments, warmUpComments } from "../lib/unseen.mjs";

/** Headless Chromium leaves the GPU alone unless it is asked, and on Linux reaches it through Vulkan. */
const VULKAN = ["--enable-features=Vulkan", "--use-angle=vulkan"];
const launchOptions = { webgpu: true, args: ["--enable-gpu", ...(process.platform === "linux" ? VULKAN : [])] };

export async function browser(bench) {
  bench.versions.WebGPU = bench.requireHardware(await bench.inPage((page) => page.evaluate(adapter), { launchOptions }));
  const warm = { others: await warmUpComments(bench), warmUpMs: bench.size(3000, 50) };
  const cold = { warmUpMs: 0 };
  const singles = await newComments(bench, bench.size(200, 2));
  const batch = (size) => ({
    method: "analyzeAll",
    inputs: [resize(comments(bench), bench.size(size, 4)).map(({ text }) => text)],
  });

  const models = [
    { name: "Default model", large: 100_000 },
    { name: "Encoder", large: 1000, ownModel: await encoderModel(bench) },
  ];
  const rows = [];
  for (const { name, large, ownModel } of models) {
    const jobs = {
      "`load`": { method: "load" },
      "the first comment": { ...cold, method: "analyze", inputs: singles.slice(0, 1) },
      "a later comment": { ...warm, method: "analyze", inputs: singles },
      "a later batch of 100": { ...warm, ...batch(100) },
      [`a first batch of ${count(large)}`]: { ...cold, ...batch(large) },
    };
    for (const [work, job] of Object.entries(jobs)) {
      console.error(`  ${name}: ${work}`);
      const on = async (engine) => mean(await inChromium(bench, { ...job, ownModel, options: { engine } }, launchOptions));
      rows.push({ work: `${name} in Chromium: ${work}`, cpu: await on("cpu"), gpu: await on("webgpu"), auto: await on("auto") });
    }
  }
  return rows;
}

/** In the page: the name of the adapter that the WebGPU engine gets. */
async function adapter() {
  const info = (await navigator.gpu?.requestAdapter({ powerPreference: "high-performance" }))?.info;
  return info && `${info.vendor} ${info.architecture} ${info.isFallbackAdapter ? "software" : info.description}`.trim();
}
