// Serves a built site on the loopback address.

import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import sirv from "sirv";
import { SITE_HEADERS } from "./headers.js";

/** Displaces any service worker that an earlier site left at the same address. */
const IDLE_WORKER = "self.skipWaiting();";

/**
 * @param {string} folder
 * @param {object} [options]
 * @param {number} [options.port] 0 takes any free one.
 * @param {boolean} [options.headers] False imitates a host that sends no isolation headers.
 * @param {string} [options.base] The path that the site is under, with slashes at both ends.
 * @param {boolean} [options.offline] False keeps browsers from saving the site, for previews.
 * @returns {Promise<{ url: string, close: () => Promise<void> }>}
 */
export async function serveFolder(folder, options = {}) {
  const { port = 0, headers = true, base = "/", offline = true } = options;
  const serveFile = sirv(folder, { dev: true, etag: true });
  const sent = headers ? SITE_HEADERS : { "Access-Control-Allow-Origin": "*" };

  const server = createServer((request, response) => {
    const [path] = (request.url ?? "").split("?");
    for (const [name, value] of Object.entries(sent)) response.setHeader(name, value);
    if (!path.startsWith(base)) return response.writeHead(404).end();
    request.url = path.slice(base.length - 1);
    if (!offline && request.url === "/service-worker.js") {
      return response.writeHead(200, { "Content-Type": "text/javascript" }).end(IDLE_WORKER);
    }
    // A page's relative links need the closing slash.
    if (/\/[\w-]+$/.test(path) && existsSync(join(folder, request.url, "index.html"))) {
      return response.writeHead(301, { Location: `${path.split("/").pop()}/` }).end();
    }
    return serveFile(request, response);
  });
  await once(server.listen(port, "127.0.0.1"), "listening");

  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  return {
    url: `http://127.0.0.1:${address.port}${base}`,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}
