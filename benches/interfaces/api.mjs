// The JavaScript API on the CPU, wherever it runs. Each timing has a new process or page.
import path from "node:path";
import { pathToFileURL } from "node:url";
import { capture } from "../../scripts/lib/programs.mjs";
import { comments, resize } from "../lib/comments.mjs";
import { rubricModel } from "../lib/essays.mjs";
import { count, mean } from "../lib/figures.mjs";
import { longComments, warmUpComments } from "../lib/unseen.mjs";

export const api = {
  node: (bench) =>
    timeFunctions(bench, "Node", (job) => {
      const index = pathToFileURL(path.join(bench.pkg, "index.js"));
      const input = JSON.stringify({ ...job, index, scratch: bench.scratch() });
      return JSON.parse(capture(process.execPath, ["benches/interfaces/node.mjs"], { input }));
    }),

  chromium: (bench) => timeFunctions(bench, "Chromium", (job) => inChromium(bench, job)),
};

/** Runs a job of page/api.mjs in a new page. */
export function inChromium(bench, job, launchOptions) {
  const inPage = async (job) => (await import("/bench/api.mjs")).timeApi(job);
  const places = { index: "/pkg/index.js", scratch: "/scratch" };
  return bench.inPage((page) => page.evaluate(inPage, { ...job, ...places }), { launchOptions });
}

async function timeFunctions(bench, place, run) {
  const engine = "cpu";
  const warmUp = { others: await warmUpComments(bench), warmUpMs: bench.size(1000, 50) };
  const functions = {
    load: ["svm", "han"].map((model) => ({ input: `\`${model}\``, job: { options: { engine, model } } })),
    analyze: [],
    analyzeAll: [],
    score: [],
  };
  for (const size of [20, bench.size(5000, 200)]) {
    const inputs = await longComments(bench, bench.size(size === 20 ? 300 : 10, 2), size);
    functions.analyze.push({ input: `${count(size)} words`, size, job: { ...warmUp, inputs } });
  }
  for (const size of [100, bench.size(20_000, 200)]) {
    const inputs = [resize(comments(bench), size).map(({ text }) => text)];
    functions.analyzeAll.push({ input: `${count(size)} comments`, size, job: { ...warmUp, inputs } });
  }
  for (const size of [100, bench.size(2000, 200)]) {
    const job = { ...warmUp, ownModel: rubricModel(bench), inputs: await longComments(bench, 3, size) };
    functions.score.push({ input: `${count(size)} words`, size, job });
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
