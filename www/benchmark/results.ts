// What a run found, in words. The page and the Markdown are both made from these.
import type { Engine } from "../lib/types.js";
import { caveat, type Gpu } from "./device.js";
import { PATIENCE_MS } from "./work.js";

export interface Row {
  name: string;
  /** The mean time for a call, on each engine that ran. */
  ms: Partial<Record<Engine, number>>;
  /** The engine that "auto" was using at the end of this work. */
  auto?: Engine;
}

export interface Results {
  /** The name of the picked model file, if any. */
  file: string | undefined;
  method: string;
  gpu: Gpu | undefined;
  warmUp: Row[];
  timed: Row[];
  /** The comments that both engines analysed, and the largest difference between their probabilities. */
  compared: number;
  difference: number;
  /** The large batch's usual size, if it was cut down. */
  cutFrom?: number;
  gpuFailure?: string;
}

export interface Table {
  caption: string;
  head: string[];
  rows: string[][];
}

export const ENGINE_NAMES = { cpu: "CPU", webgpu: "WebGPU" };

/** What docs/api.md promises. A picked file may hold an encoder, whose activations the CPU rounds. */
const TOLERANCE = { shipped: 0.001, picked: 0.02 };

const figure = (value: number) => value.toLocaleString("en", { maximumSignificantDigits: 3 });

function duration(ms: number | undefined): string {
  if (ms === undefined) return "not run";
  return ms < 1000 ? `${figure(ms)}\u00a0ms` : `${figure(ms / 1000)}\u00a0s`;
}

function winner({ ms: { cpu, webgpu } }: Row): string {
  if (!cpu || !webgpu) return "unknown";
  return webgpu < cpu ? `WebGPU, ${figure(cpu / webgpu)}×` : `CPU, ${figure(webgpu / cpu)}×`;
}

export function tablesOf({ gpu, warmUp, timed }: Results): Table[] {
  type Column = [head: string, cell: (row: Row) => string];
  const times: Column[] = [["CPU", ({ ms }) => duration(ms.cpu)]];
  if (gpu) times.push([gpu.software ? "WebGPU (software)" : "WebGPU", ({ ms }) => duration(ms.webgpu)]);
  // A ratio against a software adapter would be quoted as a GPU's.
  const faster: Column[] = gpu && !gpu.software ? [["Faster", winner]] : [];
  const auto: Column = ["“auto” ends on", (row) => (row.auto ? ENGINE_NAMES[row.auto] : "not run")];

  const table = (caption: string, rows: Row[], columns: Column[]): Table => ({
    caption,
    head: ["Work", ...columns.map(([head]) => head)],
    rows: rows.map((row) => [row.name, ...columns.map(([, cell]) => cell(row))]),
  });
  return [
    table("Time for a call, once warm", timed, [...times, ...faster, auto]),
    table(gpu ? "Paid once: warm-up and shader compilation" : "Paid once: warm-up", warmUp, times),
  ];
}

export function factsOf(results: Results): string[] {
  const { file, method, gpu, cutFrom, gpuFailure } = results;
  const cut = `which would have taken over ${PATIENCE_MS / 1000} seconds`;
  return [
    caveat(gpu),
    gpuFailure && `WebGPU failed: ${gpuFailure}`,
    agreement(results),
    cutFrom && `The large batch was cut down from ${cutFrom.toLocaleString("en")} comments, ${cut}.`,
    `Model: ${file ?? "the default"} (${method}), in peerhint ${PEERHINT_VERSION}`,
    gpu && `Adapter: ${gpu.name}`,
    `Browser: ${navigator.userAgent}`,
  ].filter((fact): fact is string => Boolean(fact));
}

function agreement({ file, compared, difference }: Results): string {
  if (compared === 0) return "";
  const limit = file === undefined ? TOLERANCE.shipped : TOLERANCE.picked;
  const found =
    `on ${compared.toLocaleString("en")} comments, the largest difference in a probability is ` +
    `${figure(difference)}, and the limit is ${limit}`;
  if (difference <= limit) return `The engines agree: ${found}.`;
  return `The engines disagree: ${found}. This is a bug to report.`;
}

export function asMarkdown(tables: Table[], facts: string[]): string {
  const line = (cells: string[]) => `| ${cells.join(" | ")} |`;
  const blocks = tables.flatMap(({ caption, head, rows }) => [
    `**${caption}**`,
    [head, head.map(() => "---"), ...rows].map(line).join("\n"),
  ]);
  // The names of files and adapters are not ours, and stay text.
  const list = facts.map((fact) => `- ${fact.replace(/\s+/g, " ").replace(/[\\`*_[\]<>&~]/g, "\\$&")}`);
  return `${[...blocks, list.join("\n")].join("\n\n")}\n`;
}
