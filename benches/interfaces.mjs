// Times each command and each function of the JavaScript API, on a small and a large input, with no peer.
// widget.mjs does the same for the widget, report.mjs for the drop page, and gpu.mjs for a GPU.
//
//   npm run bench:interfaces -- [COMMENTS.csv] [--only a,b] [--quick] [--pkg DIR] [--bin FILE]
import { Bench } from "./lib/bench.mjs";
import { printTable, round } from "./lib/figures.mjs";

const bench = new Bench();
// These need the packages that may only just have been installed.
const { commands } = await import("./interfaces/commands.mjs");
const { api } = await import("./interfaces/api.mjs");

function cells({ name, timings }) {
  const { size, milliseconds } = timings.at(-1);
  const each = typeof size === "number" ? round((1000 * milliseconds) / size) : "";
  return [name, ...timings.flatMap(({ input, milliseconds }) => [input, round(milliseconds)]), each];
}

const results = await bench.measure({ ...commands, ...api }, (time) => time(bench));
printTable(
  ["Interface", "Small input", "ms", "Large input", "ms", "µs for each item of the large"],
  results.flatMap(({ name, result }) => result?.map(cells) ?? [[name, "failed to run", "", "", "", ""]]),
);
bench.printConditions();
