// A site with the runtime but no guide: its page only puts the client's API on `window`.

import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";
import { serveFolder } from "../../../js/hosting/server.js";
import { writeOffline, writeRuntime } from "../../../js/hosting/site-files.js";
import { temporaryFolder } from "../../js/support/runs.js";

const clientScript = (runtimeFolder) => `
  import { createRuntime } from "./js/client/browser.js";
  import { startOffline } from "./js/client/offline.js";
  const assets = new URL("${runtimeFolder}", import.meta.url);
  window.start = (place) => (window.runtime = createRuntime({ assets, place }));
  window.goOffline = () => (window.offline = startOffline(new URL(".", import.meta.url)));`;

const page = (script, extra = "") =>
  `<!doctype html><title>Test</title><script type="module" src="${script}"></script>${extra}`;

export async function serve(t, folder, options) {
  const server = await serveFolder(folder, options);
  t.after(server.close);
  return server;
}

/** `index.html` is plain. `app.html` registers the service worker, and shows `edition`. */
export async function writeBareSite(folder, edition = "first") {
  await build({
    stdin: { contents: clientScript(await writeRuntime(folder)), resolveDir: "." },
    bundle: true,
    format: "esm",
    outfile: join(folder, "client.js"),
  });
  const app = `<script type="module">goOffline()</script><p>${edition}</p>`;
  await writeFile(join(folder, "index.html"), page("client.js"));
  await writeFile(join(folder, "app.html"), page("client.js", app));
  await writeOffline(folder);
}

/** An ordinary page of another site, with no headers, that loads the client from `siteUrl`. */
export async function serveOtherSite(t, siteUrl) {
  const folder = await temporaryFolder(t);
  await writeFile(join(folder, "index.html"), page(`${siteUrl}client.js`));
  const { url } = await serve(t, folder, { headers: false });
  return url.replace("127.0.0.1", "localhost");
}

/** Opens `url` in a Playwright or Puppeteer page, and makes `window.runtime`. */
export async function openRuntime(t, browser, url, place) {
  const tab = await browser.newPage();
  t.after(() => tab.isClosed() || tab.close());
  await tab.goto(url);
  await tab.evaluate((where) => void window.start(where), place);
  return tab;
}

export const run = (tab, code) => tab.evaluate((code) => window.runtime.run({ code }), code);
export const capabilities = (tab) => tab.evaluate(() => window.runtime.status.value.capabilities);
