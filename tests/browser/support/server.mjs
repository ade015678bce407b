import { once } from "node:events";
import { createServer } from "node:http";
import path from "node:path";
import { text } from "node:stream/consumers";
import { contentType, readUnder } from "../../../scripts/lib/static.mjs";
import { fixtures, pkg, root } from "./paths.mjs";

/** Headers that let another origin read a server's files. */
export const CORS = { "access-control-allow-origin": "*" };

/**
 * @typedef {{ method: string, url: string, path: string, headers: object, body: string }} Request
 * @typedef {string | Uint8Array | { status?: number, headers?: object, body?: string | Uint8Array }} Reply
 */

/**
 * Starts a server on a free loopback port. Each server is its own origin: start two for a cross-origin test.
 * It serves a blank page at /, and the folders /pkg/, /fixtures/ and /node_modules/.
 *
 * @param {object} [options]
 * @param {Record<string, Reply | ((request: Request) => Reply | undefined | Promise<Reply | undefined>)>} [options.routes]
 *   replies by exact path, ahead of the folders. A function that returns nothing leaves the reply to the folders.
 * @param {Record<string, string>} [options.mounts]  more folders, by a URL prefix that ends in "/"
 * @param {object | ((request: Request) => object | undefined)} [options.headers]  added to every reply
 * @returns {Promise<{ url: string, requests: Request[], routes: object, close(): Promise<void> }>}
 *   `url` has no trailing slash, `requests` is all that was received, and `routes` can be changed at any time
 */
export async function serve({ routes = {}, mounts = {}, headers = {} } = {}) {
  const requests = [];
  const liveRoutes = { "/favicon.ico": { status: 204 }, ...routes };
  if (!mounts["/"]) liveRoutes["/"] ??= '<!doctype html><html lang="en"><title>Blank</title>';
  const folders = Object.entries({
    "/pkg/": pkg,
    "/fixtures/": fixtures,
    "/node_modules/": path.join(root, "node_modules"),
    ...mounts,
  }).sort(([a], [b]) => b.length - a.length);

  async function answer(request) {
    const route = liveRoutes[request.path];
    let reply = typeof route === "function" ? await route(request) : route;
    const [prefix, folder] = folders.find(([start]) => request.path.startsWith(start)) ?? [];
    if (folder) reply ??= await readUnder(folder, request.path.slice(prefix.length - 1));
    reply ??= { status: 404, headers: { "content-type": "text/plain" }, body: "Not found" };
    return typeof reply === "string" || reply instanceof Uint8Array ? { body: reply } : reply;
  }

  const server = createServer(async (incoming, response) => {
    const chunks = text(incoming).catch((error) => `(unfinished: ${error.message})`);
    const { method, url } = incoming;
    const request = { method, url, path: url.split("?")[0], headers: incoming.headers, body: await chunks };
    requests.push(request);
    const reply = await answer(request);
    // A path with no extension, such as /submit, is a page.
    response.setHeader("content-type", contentType(path.extname(request.path) ? request.path : "/"));
    response.setHeader("cache-control", "no-store");
    const extra = { ...(typeof headers === "function" ? headers(request) : headers), ...reply.headers };
    for (const [name, value] of Object.entries(extra)) response.setHeader(name, value);
    response.writeHead(reply.status ?? 200).end(reply.body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    routes: liveRoutes,
    async close() {
      server.close();
      server.closeAllConnections();
      await once(server, "close");
    },
  };
}
