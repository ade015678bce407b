import { emit } from "./events.js";

export type Report = (error: unknown) => void;

/** Tells the instructor or developer what went wrong, once for each cause: forty fields must not mean forty messages. */
export function reporter(target: EventTarget): Report {
  const seen = new Set<string>();
  return (error) => {
    const message = reasonOf(error);
    if (seen.has(message)) return;
    seen.add(message);
    console.error(message.startsWith("peerhint") ? message : `peerhint: ${message}`);
    emit(target, "peerhint-error", { error });
  };
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
