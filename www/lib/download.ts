import { explain, PeerhintError } from "./errors.js";
import { node } from "./node.js";

export type Bytes = Uint8Array<ArrayBuffer>;

/** Reads a wasm module or a model. Content types are ignored, because many hosts get them wrong. */
export async function download(url: URL): Promise<Bytes> {
  const bytes = await read(url);
  if (/^\s*<(!doctype|!--|\?xml|html|head|body|meta|script)/i.test(new TextDecoder().decode(bytes.subarray(0, 512)))) {
    throw new PeerhintError(
      "html-page",
      `${shown(url)} returned an HTML page, such as a login or error page, in place of the file. ` +
        "Check that the file is at this address and can be downloaded without signing in.",
    );
  }
  return bytes;
}

/** A URL as a message shows it. A data URL holds the whole file. */
export function shown(url: URL): string {
  return url.protocol === "data:" ? "the data: URL" : url.href;
}

async function read(url: URL): Promise<Bytes> {
  if (node && url.protocol === "file:") {
    try {
      return await node.getBuiltinModule("node:fs/promises").readFile(url);
    } catch (error) {
      throw explain(error, "download", (detail) => `Could not read ${url.href} (${detail}). Check the path.`);
    }
  }

  let response: Response;
  try {
    response = await fetch(url);
    if (response.ok) return new Uint8Array(await response.arrayBuffer());
  } catch (error) {
    throw await diagnose(url, error);
  }
  throw new PeerhintError(
    "download",
    `${shown(url)} returned HTTP status ${response.status}. Check the address, and that all of peerhint's files were uploaded.`,
  );
}

async function diagnose(url: URL, error: unknown): Promise<PeerhintError> {
  if (url.protocol === "file:") {
    const cure = "Serve the folder over HTTP, or use the single-file demo.";
    return explain(error, "download", () => `Browsers do not let a page read ${url.href} from disk. ${cure}`);
  }
  if (await isWithheldByCors(url)) {
    const cure =
      'Have it send the header "Access-Control-Allow-Origin: *", or put the files on the page\'s own origin.';
    return explain(
      error,
      "cors",
      () => `The server of ${url.href} does not allow this page to read it (CORS). ${cure}`,
    );
  }
  const cure = "Check the address and the connection, and that any Content-Security-Policy allows it in connect-src.";
  return explain(error, "download", (detail) => `Could not download ${shown(url)} (${detail}). ${cure}`);
}

/** A browser tells scripts nothing about why a fetch failed. CORS is the cause if a request fails only when it is checked. */
async function isWithheldByCors(url: URL): Promise<boolean> {
  const [checked, unchecked] = await Promise.allSettled([
    fetch(url, { method: "HEAD" }),
    fetch(url, { method: "HEAD", mode: "no-cors" }),
  ]);
  return checked.status === "rejected" && unchecked.status === "fulfilled";
}
