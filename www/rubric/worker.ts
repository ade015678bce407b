// Holds one rubric model off the page's thread: scoring a long draft can take a second.
import type { Detector } from "../lib/types.js";
import { loadRubricModel } from "../site/models.js";
import { reasonOf } from "../widget/report.js";
import type { Reply, Request } from "./protocol.js";

let detector: Detector | undefined;

async function answer(request: Request): Promise<Reply> {
  if (request.kind === "open") {
    detector = await loadRubricModel(request.model);
    return { kind: "opened", criteria: detector.criteria };
  }
  if (!detector) throw new Error("No model is open.");
  return { kind: "scored", assessment: await detector.score(request.text) };
}

addEventListener("message", ({ data }: MessageEvent<Request>) => {
  void answer(data)
    .catch((error: unknown): Reply => ({ kind: "problem", message: reasonOf(error) }))
    .then((reply) => postMessage(reply));
});
