// Opens the model files that people give to the pages. Messages name the file, and are not for programmers.
import { PeerhintError } from "../lib/errors.js";
import { fromBytes } from "../lib/files.js";
import { load, loadChecked } from "../lib/load.js";
import type { Detector, Engine } from "../lib/types.js";

/** With no file, the default model. */
export async function loadHintModel(file: File | undefined, engine: Engine | "auto" = "auto"): Promise<Detector> {
  if (!file) return load({ engine });
  const detector = await loadFile(file, engine);
  if (detector.labels.length > 0) return detector;
  return refuse(detector, `${file.name} is a rubric model. This page needs a hint model, from \`peerhint train\`.`);
}

export async function loadRubricModel(file: File): Promise<Detector> {
  const detector = await loadFile(file, "cpu");
  if (detector.criteria.length > 0) return detector;
  const needs = "This page needs a rubric model, from `peerhint rubric export`.";
  return refuse(detector, `${file.name} is a hint model. ${needs}`);
}

async function loadFile(file: File, engine: Engine | "auto"): Promise<Detector> {
  const model = fromBytes(file.name, new Uint8Array(await file.arrayBuffer()));
  return loadChecked({ model, engine, base: undefined });
}

function refuse(detector: Detector, message: string): never {
  detector.dispose();
  throw new PeerhintError("wrong-model", message);
}
