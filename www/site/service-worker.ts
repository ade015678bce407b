// Keeps a copy of the site for when there is no connection. The network is always asked first, so a newer deployment
// shows at once, and a request for anything but the site's own files is left alone: the folder may be shared.

/** From webpack.config.js. `build` differs for each build, which is what makes a browser install this script again. */
declare const SITE: { build: string; precached: string[]; keptOnUse: string[] };

// The parts of a service worker's scope that are used. TypeScript's own types for it cannot be loaded beside the DOM's.
interface WorkerEvent {
  waitUntil(work: Promise<unknown>): void;
}
interface FetchEvent extends WorkerEvent {
  request: Request;
  respondWith(response: Promise<Response>): void;
}
interface Scope {
  registration: { scope: string };
  clients: { claim(): Promise<void> };
  skipWaiting(): Promise<void>;
  addEventListener(type: "install" | "activate", listener: (event: WorkerEvent) => void): void;
  addEventListener(type: "fetch", listener: (event: FetchEvent) => void): void;
}

const worker = self as unknown as Scope;
const folder = worker.registration.scope;

// Caches belong to the origin, which other sites and other copies of this one may share.
const PREFIX = `peerhint ${folder} `;
const CACHE = PREFIX + SITE.build;

worker.addEventListener("install", (event) => event.waitUntil(precache()));
worker.addEventListener("activate", (event) => event.waitUntil(takeOver()));
worker.addEventListener("fetch", (event) => {
  const file = ownFile(event.request);
  if (file) event.respondWith(answer(event, file));
});

/** All or nothing, and past the HTTP cache, so that the copy never mixes the files of two releases. */
async function precache(): Promise<void> {
  const cache = await caches.open(CACHE);
  await cache.addAll(SITE.precached.map((file) => new Request(file, { cache: "no-cache" })));
  await worker.skipWaiting();
}

async function takeOver(): Promise<void> {
  const older = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(older.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

function ownFile({ method, url }: Request): string | undefined {
  if (method !== "GET" || !url.startsWith(folder)) return undefined;
  const path = url.slice(folder.length).replace(/[?#].*/, "") || "index";
  // Some hosts redirect setup.html to setup.
  return [...SITE.precached, ...SITE.keptOnUse].find((file) => file === path || file === `${path}.html`);
}

async function answer(event: FetchEvent, file: string): Promise<Response> {
  try {
    const response = await fetch(event.request);
    if (response.status === 200 && SITE.keptOnUse.includes(file)) event.waitUntil(keep(file, response.clone()));
    return response;
  } catch (error) {
    const copy = await caches.match(file, { cacheName: CACHE, ignoreVary: true });
    if (!copy) throw error;
    // Made anew, because browsers refuse to show a page from a response that came by a redirect.
    return new Response(copy.body, copy);
  }
}

async function keep(file: string, response: Response): Promise<void> {
  await (await caches.open(CACHE)).put(file, response);
}

export {};
