// An epoch of `peerhint train` beside PyTorch. Each side's time includes its pass over the held-out comments.
import { resize, tagged, wordCount, writeCsv } from "../lib/comments.mjs";
import { count, mean } from "../lib/figures.mjs";
import { setUpEncoder, timePython } from "../lib/peers.mjs";

/** A comment this short nearly always fits the encoder's window. The peer would cut a longer one, and we would not. */
const WINDOW_WORDS = 90;

async function compare(bench, { method, rows, script, changes = [] }) {
  const input = writeCsv(bench, "tags.csv", ["text", "problem"], rows);
  const [encoder, model, epochs] = [await setUpEncoder(), bench.scratch("trained.phm"), bench.size(2, 1)];
  const options = [`epochs=${epochs}`, ...changes].flatMap((setting) => ["--set", setting]);
  const { output } = bench.peerhint("train", input, "--method", method, "--encoder", encoder, ...options, "-o", model);
  const times = Array.from(output.matchAll(/epoch \d+ of \d+: .*\((\S+) s\)/g), ([, time]) => Number(time));
  const heldOut = Number(/On held-out comments:\n.*\n\s*problem +(\d+)/.exec(output)?.[1]);
  if (times.length !== epochs || !heldOut) throw new Error(`Found no epoch times or held-out count in:\n${output}`);

  // The peer takes its shapes, batch size and rates from the model that was just trained.
  const { provenance } = JSON.parse(bench.peerhint("inspect", model, "--json").output);
  const pairs = provenance.settings.split(" ").map((setting) => setting.split("="));
  const settings = Object.fromEntries(pairs.map(([name, value]) => [name, Number(value)]));
  const job = { input, encoder, heldOut, settings, batch: settings.batch, cores: bench.cores };
  const peer = timePython(bench, "training", script, job);

  const size = `${count(rows.length)} comments of ${Math.round(mean(rows.map(({ text }) => wordCount(text))))} words`;
  const note = `best of ${epochs} on ${size} on average, ${count(heldOut)} held out; the peer has ${peer.setup}`;
  return { ours: Math.min(...times), theirs: peer.seconds, note };
}

export const trainHan = {
  work: "A HAN training epoch",
  peer: "PyTorch",
  unit: "s",
  target: { times: 2 },
  measure(bench) {
    const rows = resize(tagged(bench), bench.size(16_000, 600));
    // Without the made-up comments and typing slips, both sides learn from the same text.
    return compare(bench, { method: "han", rows, script: "train_han.py", changes: ["mixes=0", "typos=0"] });
  },
};

export const trainEncoder = {
  work: "An encoder fine-tuning epoch",
  peer: "PyTorch and transformers, in f32",
  unit: "s",
  target: { times: 1 },
  measure(bench) {
    const short = tagged(bench).filter(({ text }) => wordCount(text) <= WINDOW_WORDS);
    return compare(bench, { method: "encoder", rows: resize(short, bench.size(1000, 40)), script: "train_encoder.py" });
  },
};
