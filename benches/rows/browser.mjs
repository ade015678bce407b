// peerhint beside onnxruntime-web and transformers.js, in one Chromium, on one thread, on the same comments.
import { readFileSync } from "node:fs";
import path from "node:path";
import { wordCount } from "../lib/comments.mjs";
import { encoderModel } from "../lib/encoder.mjs";
import { count, mean, median, round } from "../lib/figures.mjs";
import { setUpBrowserPeers } from "../lib/peers.mjs";
import { newComments } from "../lib/unseen.mjs";
import { gzipSize, visit } from "../lib/visit.mjs";

const peerFolders = (bench) => bench.once("browser peers", () => setUpBrowserPeers(bench));

async function compareComments(bench, contender, peer) {
  const [mounts, timed] = [await peerFolders(bench), await newComments(bench, bench.size(600, 10))];
  const times = async (name) => (await bench.once(name, () => visit(bench, name, { timed, mounts }))).times;
  const [ours, theirs] = [await times(contender), await times(peer)];
  const size = `${count(timed.length)} comments of ${Math.round(mean(timed.map(wordCount)))} words on average`;
  const note = `means over ${size}; the medians are ${round(median(ours))} and ${round(median(theirs))} ms`;
  return { ours: mean(ours), theirs: mean(theirs), note };
}

export const commentOnnx = {
  work: "A new comment in Chromium, default model",
  peer: "onnxruntime-web, the same network",
  unit: "ms",
  target: { times: 2 },
  measure: (bench) => compareComments(bench, "peerhint", "onnxruntime-web"),
};

export const commentTransformers = {
  work: "A new comment in Chromium, default model",
  peer: "transformers.js, MiniLM in int8",
  unit: "ms",
  target: { times: 60 },
  measure: (bench) => compareComments(bench, "peerhint", "transformers.js"),
};

export const encoder = {
  work: "A new comment in Chromium, fine-tuned encoder",
  peer: "transformers.js, the same encoder in int8",
  unit: "ms",
  target: { times: 1 },
  async measure(bench) {
    await encoderModel(bench);
    return compareComments(bench, "peerhint's encoder", "transformers.js");
  },
};

export const pageLoad = {
  work: "Page load to first result",
  peer: "transformers.js",
  unit: "ms",
  target: { times: 15 },
  async measure(bench) {
    const [mounts, visits] = [await peerFolders(bench), bench.size(15, 1)];
    async function medians(restMs) {
      const [ours, theirs] = [[], []];
      for (let n = 0; n < visits; n++) {
        ours.push((await visit(bench, "peerhint", { restMs })).first);
        theirs.push((await visit(bench, "transformers.js", { mounts, restMs })).first);
      }
      return [ours, theirs].map(median);
    }
    // A browser is still busy for a while with a window that it has just opened.
    const [[ours, theirs], rested] = [await medians(0), await medians(1000)];
    const later = `starting a second after the window opens, they are ${rested.map(round).join(" and ")} ms`;
    return { ours, theirs, note: `medians of ${visits} uncached visits, over loopback; ${later}` };
  },
};

export const download = {
  work: "Script, wasm and default model, gzipped",
  peer: "transformers.js",
  unit: "MB",
  target: { atMost: 1 },
  async measure(bench) {
    const mounts = await peerFolders(bench);
    const weigh = async (name) => (await visit(bench, name, { weigh: true, mounts })).gzipped;
    const [ours, theirs] = [await weigh("peerhint"), await weigh("transformers.js")];
    // Students get the script that has the widget too.
    delete ours["/pkg/index.js"];
    ours["/pkg/peerhint.js"] = gzipSize(readFileSync(path.join(bench.pkg, "peerhint.js")));
    const megabytes = (files) => Object.values(files).reduce((sum, bytes) => sum + bytes) / 1e6;
    const parts = Object.entries(ours).map(([file, bytes]) => `${path.basename(file)} ${round(bytes / 1000)} kB`);
    return { ours: megabytes(ours), theirs: megabytes(theirs), note: parts.join(", ") };
  },
};
