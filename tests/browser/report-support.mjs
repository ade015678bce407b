// Shared by the tests of the report and of the drop page.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { capture } from "../../scripts/lib/programs.mjs";
import { root } from "./support/index.mjs";

export const CLASS = path.join(root, "examples", "class-export.csv");

/** Would set `window.hacked` if it ever became markup. */
export const ATTACK = "</script><script>hacked=1</script><img src=x onerror=hacked=1><!--";

export function peerhint(...args) {
  assert.ok(process.env.PEERHINT_BIN, "Set PEERHINT_BIN to the peerhint command, as `npm test` does.");
  return capture(process.env.PEERHINT_BIN, args);
}

/** Gives paths in a folder that goes when the test ends, writing the file if there are contents. */
export function scratch(t) {
  const folder = mkdtempSync(path.join(tmpdir(), "peerhint-report-"));
  t.after(() => rmSync(folder, { recursive: true }));
  return (name, contents) => {
    if (contents !== undefined) writeFileSync(path.join(folder, name), contents);
    return path.join(folder, name);
  };
}

export const csv = (rows) =>
  rows.map((row) => row.map((cell) => `"${String(cell).replaceAll('"', '""')}"`).join(",")).join("\n");

/** Evaluated, not added as a script, since these pages' policies allow no other script. */
export async function assertAccessible(page) {
  await page.evaluate(readFileSync(path.join(root, "node_modules/axe-core/axe.min.js"), "utf8"));
  const { violations, passes } = await page.evaluate(() => window.axe.run({ iframes: false }));
  assert.deepEqual(
    violations.map(({ id, nodes }) => [id, nodes[0].html]),
    [],
  );
  assert.ok(passes.some(({ id }) => id === "color-contrast"));
  const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  assert.ok(overflow <= 0, `the page is ${overflow} px too wide`);
}
