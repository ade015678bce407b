import { resize, tagged, writeCsv } from "./comments.mjs";
import { setUpEncoder } from "./peers.mjs";

/** @returns {Promise<string>} the name, in the scratch folder, of a briefly fine-tuned MiniLM */
export function encoderModel(bench) {
  return bench.once("encoder model", async () => {
    // What it has learnt does not change its speed.
    const tags = writeCsv(bench, "few.csv", ["text", "problem"], resize(tagged(bench), 40));
    const method = ["--method", "encoder", "--encoder", await setUpEncoder(), "--set", "epochs=1"];
    bench.peerhint("train", tags, ...method, "-o", bench.scratch("encoder.phm"));
    return "encoder.phm";
  });
}
