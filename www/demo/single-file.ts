// The demo as one HTML file. A page opened from disk cannot fetch, so www/site/build.mjs puts the files inside it.
import { embedFiles } from "../lib/files.js";
import { element } from "../site/elements.js";
import { reasonOf } from "../widget/report.js";
import { startDemo } from "./demo.js";

async function unpack(carrier: HTMLElement): Promise<void> {
  const packed = Uint8Array.from(atob(carrier.textContent), (character) => character.charCodeAt(0));
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  embedFiles({ [carrier.dataset.file ?? ""]: new Uint8Array(await new Response(stream).arrayBuffer()) });
}

Promise.all([...document.querySelectorAll<HTMLElement>("script[data-file]")].map(unpack)).then(
  () => startDemo({ singleFile: true }),
  (error: unknown) => {
    element("#fault", HTMLElement).textContent = `This file is damaged (${reasonOf(error)}). Download it again.`;
  },
);
