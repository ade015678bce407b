// Writes the README's picture: the demo of a built package, with three of its example comments.
//
//   node scripts/screenshot.mjs                       pkg/ to docs/images/demo.png
//   node scripts/screenshot.mjs .build/pkg out.png    another build, or another file
import path from "node:path";
import { launch, serve } from "../tests/browser/support/index.mjs";
import { committedPackage, root } from "./lib/project.mjs";

const EXAMPLES = ["A problem and a fix", "Indirect criticism", "Vague praise"];

const [folder = committedPackage, out = path.join(root, "docs", "images", "demo.png")] = process.argv.slice(2);
const server = await serve({ mounts: { "/": path.resolve(folder) } });
const browser = await launch();
try {
  const page = await browser.newPage({ viewport: { width: 1180, height: 1400 }, deviceScaleFactor: 1.5 });
  await page.goto(server.url);
  for (const name of EXAMPLES) await page.getByRole("button", { name }).click();
  await page.locator("peer-summary").getByText(`${EXAMPLES.length} comments`).waitFor();
  await page.mouse.move(0, 0);

  const { y, height } = await page.locator("#review").boundingBox();
  await page.screenshot({ path: out, fullPage: true, clip: { x: 0, y: 0, width: 1180, height: y + height + 32 } });
  console.log(`Wrote ${out}`);
} finally {
  await browser.close();
  await server.close();
}
