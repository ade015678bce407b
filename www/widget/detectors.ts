import { load, PeerhintError } from "../lib/index.js";
import type { Detector } from "../lib/types.js";
import type { Options } from "./options.js";

export interface Lease {
  readonly detector: Promise<Detector>;
  /** Call once. */
  release(): void;
}

/** Widgets that ask for the same model share it, and the last one to leave disposes of it. */
const loaded = new Set<{ options: Options; detector: Promise<Detector>; users: number }>();

export function sameDetector(a: Options, b: Options): boolean {
  const plain = (value: unknown): unknown => (value instanceof URL ? value.href : value);
  return (["detector", "model", "engine", "base"] as const).every((name) => plain(a[name]) === plain(b[name]));
}

export function lease(options: Options): Lease {
  if (options.detector) return { detector: Promise.resolve(options.detector).then(forHints), release: () => undefined };

  const { model, engine, base } = options;
  const entry = [...loaded].find((other) => sameDetector(other.options, options)) ?? {
    options: { model, engine, base },
    detector: load({ model, engine, base }),
    users: 0,
  };
  loaded.add(entry);
  entry.users += 1;
  // Each user hears of a failure through `detector`. Forgetting it here lets the next one try afresh.
  const settled = entry.detector.catch(() => void loaded.delete(entry));

  return {
    detector: entry.detector.then(forHints),
    release() {
      entry.users -= 1;
      if (entry.users > 0) return;
      loaded.delete(entry);
      void settled.then((detector) => detector?.dispose());
    },
  };
}

function forHints(detector: Detector): Detector {
  if (detector.labels.length > 0) return detector;
  throw new PeerhintError("wrong-model", "This is a rubric model. The widget needs a hint model.");
}
