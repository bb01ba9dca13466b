// `larder serve`: a built site as it is, or a guide that is rebuilt whenever its files change.

import { existsSync, mkdtempDisposableSync, watch } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buildGuide } from "../builder/index.js";
import { serveFolder } from "../hosting/server.js";
import { messageOf } from "../protocol/channel.js";

const USUAL_PORT = 8000;
const SETTLE_MS = 200;
const NOT_SOURCE = /(^|[\\/])(\.|(dist|node_modules)([\\/]|$))/;

/**
 * @param {string} source
 * @returns {Promise<string>} The folder that holds the latest build to succeed.
 */
async function buildAndWatch(source) {
  const { path: out, remove } = mkdtempDisposableSync(join(tmpdir(), "larder-preview-"));
  process.on("exit", remove);
  await buildGuide({ source, out });

  let building = Promise.resolve();
  const rebuild = () =>
    buildGuide({ source, out }).then(
      () => console.log("Rebuilt. Reload the page to see it."),
      (error) => console.error(messageOf(error)),
    );
  /** @type {NodeJS.Timeout | undefined} */
  let timer;
  watch(source, { recursive: true }, (_, path) => {
    if (NOT_SOURCE.test(path ?? "")) return;
    clearTimeout(timer);
    timer = setTimeout(() => {
      building = building.then(rebuild);
    }, SETTLE_MS);
  }).unref();
  return out;
}

/**
 * @param {string} folder
 * @param {number} [port]
 */
export async function serve(folder, port) {
  const offline = existsSync(join(folder, "service-worker.js"));
  const site = offline ? folder : await buildAndWatch(folder);
  const { url } = await serveFolder(site, { port: port ?? USUAL_PORT, offline }).catch((error) => {
    if (port !== undefined || error.code !== "EADDRINUSE") throw error;
    return serveFolder(site, { offline });
  });
  console.log(`Serving ${url}\nPress Ctrl-C to stop.`);
  return 0;
}
