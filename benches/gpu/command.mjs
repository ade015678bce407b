// The command with each `--device`, from its start to its exit.
import { file, tags, writing } from "../interfaces/commands.mjs";
import { comments, resize } from "../lib/comments.mjs";
import { encoderModel } from "../lib/encoder.mjs";
import { setUpEncoder } from "../lib/peers.mjs";

const texts = file("comments", ["text"], (bench, size) => resize(comments(bench), size));

export async function command(bench) {
  if (!bench.bin) throw new Error("Give --bin a command that was built with `--features gpu`.");
  const probe = bench.peerhint("check", "--device", "gpu", "A comment.").output;
  bench.versions.GPU = bench.requireHardware(/running on (.*)/.exec(probe)?.[1]);

  const encoder = bench.scratch(await encoderModel(bench));
  const training = ["--encoder", await setUpEncoder(), "-o", bench.scratch("trained.phm")];
  const scoring = ["-o", bench.scratch("scored.csv")];
  const works = [
    ["`score`, default model, #", texts, 1_000_000, ["score", ...scoring]],
    ["`score`, encoder, #", texts, 10_000, ["score", "--model", encoder, ...scoring]],
    ["`train`, HAN, 2 epochs of #", tags, 10_000, ["train", "--method", "han", "--set", "epochs=2", ...training]],
    ["`train`, encoder, 2 epochs of #", tags, 2000, ["train", "--method", "encoder", "--set", "epochs=2", ...training]],
    ["`rubric train`, #", writing, 1000, ["rubric", "train", ...training]],
  ];
  return works.map(([work, kind, full, args]) => {
    const size = bench.size(full, 30);
    const input = kind.make(bench, size);
    const [cpu, gpu] = ["cpu", "gpu"].map((device) => 1000 * bench.peerhint(...args, input, "--device", device).seconds);
    return { work: work.replace("#", kind.name(size)), cpu, gpu };
  });
}
