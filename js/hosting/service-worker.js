// Keeps one version of the site for offline use, and adds the isolation headers to what it serves.
// It leaves alone any other file under its scope.

import { openChannel } from "../protocol/channel.js";
import { SITE_HEADERS } from "./headers.js";

const worker = /** @type {any} */ (self);
const { version, paths } = LARDER_SITE;
const listed = new Set(paths);
/** @type {string} */
const scope = worker.registration.scope;
const CACHE_PREFIX = `larder:${scope}:site:`;
const CACHE = CACHE_PREFIX + version;

/** @type {Map<string, { response: Promise<Response>, stored: Promise<void> }>} */
const downloads = new Map();

/** @param {string} path */
const urlOf = (path) => scope + path.split("/").map(encodeURIComponent).join("/");
/** @param {string} path */
const isVersioned = (path) => path.startsWith("runtime/");
/** @param {boolean} threads */
const neededPaths = (threads) => paths.filter((path) => !(threads && /engine-single/.test(path)));

/**
 * Fetches a listed file and stores it. A page and `save` that want it at once share one download.
 * @param {string} path
 */
function download(path) {
  const started = downloads.get(path);
  if (started) return started;
  const url = urlOf(path);
  const response = (async () => {
    const unchanged = isVersioned(path) && (await caches.match(url));
    return unchanged || fetch(url, { cache: isVersioned(path) ? "default" : "no-cache" });
  })();
  const stored = response
    .then(async (received) => {
      if (!received.ok) throw new Error(`${path}: status ${received.status}`);
      const copy = received.clone();
      await (await caches.open(CACHE)).put(url, copy);
    })
    .finally(() => downloads.delete(path));
  downloads.set(path, { response, stored });
  return { response, stored };
}

/** @param {boolean} threads */
async function missingPaths(threads) {
  const held = new Set((await (await caches.open(CACHE)).keys()).map((request) => request.url));
  return neededPaths(threads).filter((path) => !held.has(urlOf(path)));
}

/** @param {boolean} threads */
async function save(threads) {
  await Promise.all((await missingPaths(threads)).map((path) => download(path).stored));
  return true;
}

/** The version before this one is kept for tabs that still show it. */
async function dropOldVersions() {
  const older = (await caches.keys()).filter(
    (name) => name.startsWith(CACHE_PREFIX) && name !== CACHE,
  );
  for (const name of older.slice(0, -1)) await caches.delete(name);
}

/**
 * Only documents and workers need the headers. Other files go as they are, since a browser keeps
 * compiled code for a cached response, and not for a copy of one.
 * @param {Request} request
 * @param {Response} response
 */
function withHeaders(request, response) {
  const needsThem = request.mode === "navigate" || request.destination === "worker";
  if (response.status === 0 || !(needsThem || response.redirected)) return response;
  const headers = new Headers(response.headers);
  for (const [name, value] of Object.entries(SITE_HEADERS)) headers.set(name, value);
  return new Response(response.body, { status: response.status, headers });
}

/**
 * @param {any} event
 * @param {string} path
 */
async function listedFile(event, path) {
  const held = await caches.match(urlOf(path), { cacheName: CACHE }).catch(() => undefined);
  if (held) return held;
  const { response, stored } = download(path);
  event.waitUntil(stored.catch(() => {}));
  return (await response).clone();
}

/** @param {Request} request */
const otherVersionsFile = async (request) => (await caches.match(request)) ?? fetch(request);

// The first version starts at once, since the page is waiting for its headers. A later one is
// offered only when all of it is here.
worker.oninstall = (/** @type {any} */ event) =>
  event.waitUntil(worker.registration.active && save(true));

worker.onactivate = (/** @type {any} */ event) =>
  event.waitUntil(Promise.all([dropOldVersions().catch(() => {}), worker.clients.claim()]));

worker.onmessage = (/** @type {any} */ event) => {
  /** @type {Record<string, (threads: boolean) => Promise<unknown>>} */
  const calls = {
    save,
    isSaved: async (threads) => (await missingPaths(threads)).length === 0,
    activate: () => worker.skipWaiting(),
  };
  const name = event.data;
  if (!Object.hasOwn(calls, name)) return;
  event.waitUntil(
    new Promise((done) => {
      openChannel(event.ports[0], {
        [name]: (threads) => calls[name](threads).finally(() => setTimeout(done)),
      });
    }),
  );
};

worker.onfetch = (/** @type {any} */ event) => {
  const { request } = event;
  const url = new URL(request.url);
  if (request.method !== "GET" || !url.href.startsWith(scope)) return;
  const address = (url.origin + url.pathname).slice(scope.length);
  const path = decodeURIComponent(address).replace(/(^|\/)index\.html$/, "$1");
  /** @param {Promise<Response>} response */
  const answer = (response) => event.respondWith(response.then((it) => withHeaders(request, it)));
  if (listed.has(path)) answer(listedFile(event, path));
  else if (listed.has(`${path}/`)) {
    event.respondWith(Response.redirect(`${urlOf(path)}/${url.search}`));
  } else if (isVersioned(path)) answer(otherVersionsFile(request));
  else if (request.destination === "script" || request.destination === "style") {
    event.respondWith(otherVersionsFile(request));
  }
};
