// The command with each `--device`, from its start to its exit.
import { comments, resize, tagged, writeCsv } from "../lib/comments.mjs";
import { encoderModel } from "../lib/encoder.mjs";
import { essays } from "../lib/essays.mjs";
import { count } from "../lib/figures.mjs";
import { setUpEncoder } from "../lib/peers.mjs";

export async function command(bench) {
  if (!bench.bin) throw new Error("Give --bin a command that was built with `--features gpu`.");
  const probe = bench.peerhint("check", "--device", "gpu", "A comment.").output;
  bench.versions.GPU = bench.requireHardware(/running on (.*)/.exec(probe)?.[1]);

  const encoder = bench.scratch(await encoderModel(bench));
  const training = ["--encoder", await setUpEncoder(), "-o", bench.scratch("trained.phm")];
  const scoring = ["-o", bench.scratch("scored.csv")];
  const texts = (size) => writeCsv(bench, "input.csv", ["text"], resize(comments(bench), size));
  const tags = (size) => writeCsv(bench, "input.csv", ["text", "problem"], resize(tagged(bench), size));
  const writing = (size) => writeCsv(bench, "input.csv", ["score", "text"], essays(bench, size));
  const works = [
    ["`score`, default model, # comments", texts, 1_000_000, ["score", ...scoring]],
    ["`score`, encoder, # comments", texts, 10_000, ["score", "--model", encoder, ...scoring]],
    ["`train`, HAN, 2 epochs of # comments", tags, 10_000, ["train", "--method", "han", "--set", "epochs=2", ...training]],
    ["`train`, encoder, 2 epochs of # comments", tags, 2000, ["train", "--method", "encoder", "--set", "epochs=2", ...training]],
    ["`rubric train`, # texts", writing, 1000, ["rubric", "train", ...training]],
  ];
  return works.map(([work, make, full, args]) => {
    const size = bench.size(full, 30);
    const input = make(size);
    const [cpu, gpu] = ["cpu", "gpu"].map((device) => 1000 * bench.peerhint(...args, input, "--device", device).seconds);
    return { work: work.replace("#", count(size)), cpu, gpu };
  });
}
