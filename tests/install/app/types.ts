import { type Analysis, type Assessment, coach, type Coaching, load, PeerhintError } from "peerhint";
import { attach } from "peerhint/widget";

const detector = await load({ model: "svm", engine: "cpu" });
const analysis: Analysis = await detector.analyze("Fine.");
export const coaching: Coaching = coach(analysis, { score: 1, max: 5 });
attach({ detector, preset: "moodle" });
export const assess = (draft: string): Promise<Assessment> => detector.score(draft);
export const isCors = (error: unknown) => error instanceof PeerhintError && error.code === "cors";

// @ts-expect-error There is no such engine. If the types had decayed to `any`, this line would be accepted.
await load({ engine: "gpu" });
