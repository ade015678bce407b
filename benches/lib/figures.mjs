export const mean = (numbers) => numbers.reduce((sum, number) => sum + number, 0) / numbers.length;

export function median(numbers) {
  const sorted = numbers.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** To three figures. */
export const round = (number) => number.toLocaleString("en", { maximumSignificantDigits: 3 });

export const count = (number) => number.toLocaleString("en");

export function printTable(heading, rows) {
  console.log();
  for (const cells of [heading, heading.map(() => "---"), ...rows]) console.log(`| ${cells.join(" | ")} |`);
}
