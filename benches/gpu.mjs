// Times a GPU beside the same machine's CPU: in Chromium, and through a command that has the `gpu` feature.
//
//   npm run bench:gpu -- [COMMENTS.csv] --bin FILE [--only browser,command] [--quick] [--pkg DIR]
import { Bench } from "./lib/bench.mjs";
import { printTable, round } from "./lib/figures.mjs";

const bench = new Bench();
// These need the packages that may only just have been installed.
const { browser } = await import("./gpu/browser.mjs");
const { command } = await import("./gpu/command.mjs");

const cells = ({ work, cpu, gpu, auto }) => [work, ...[cpu, gpu, cpu / gpu].map(round), auto ? round(auto) : ""];

const results = await bench.measure({ browser, command }, (time) => time(bench));
printTable(
  ["Work", "CPU, ms", "GPU, ms", "Times faster", "`auto`, ms"],
  results.flatMap(({ name, result }) => result?.map(cells) ?? [[name, "failed to run", "", "", ""]]),
);
bench.printConditions();
