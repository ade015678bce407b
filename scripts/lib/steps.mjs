/**
 * Runs the steps named on the command line, or all of them, and sets the exit status.
 *
 * @param {Record<string, () => void | Promise<void>>} steps  in the order in which they run
 * @param {string[]} names
 * @param {{ needs?: Record<string, string> }} [options]  steps that are pointless once an earlier one has failed
 */
export async function runSteps(steps, names, { needs = {} } = {}) {
  const unknown = names.find((name) => !Object.hasOwn(steps, name));
  if (unknown !== undefined) {
    console.error(`There is no step "${unknown}". The steps are: ${Object.keys(steps).join(", ")}.`);
    process.exitCode = 2;
    return;
  }

  const failed = new Set();
  const summary = [];
  for (const [name, step] of Object.entries(steps)) {
    if (names.length > 0 && !names.includes(name)) continue;
    console.log(`\n== ${name}`);
    const start = performance.now();
    try {
      if (failed.has(needs[name])) throw new Error(`Not run, because "${needs[name]}" failed.`);
      await step();
    } catch (error) {
      console.error(error.message);
      failed.add(name);
    }
    const seconds = Math.round((performance.now() - start) / 1000);
    summary.push(`${failed.has(name) ? "FAILED" : "ok    "}  ${name} (${seconds} s)`);
  }
  console.log(`\n${summary.join("\n")}`);
  if (failed.size > 0) process.exitCode = 1;
}
