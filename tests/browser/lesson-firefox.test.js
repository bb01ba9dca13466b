import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { temporaryFolder } from "../js/support/runs.js";
import { serve } from "./support/bare-site.js";
import { launchFirefox } from "./support/browsers.js";
import { DIST } from "./support/guide.js";

/** Runs in the page. */
async function runSpill() {
  await customElements.whenDefined("larder-cell");
  const cell = document.getElementById("spill");
  const { stdout } = await cell.run();
  return { stdout, drawsDisk: cell.shadowRoot.querySelector(".held .fill.disk") !== null };
}

test("Firefox runs the lesson on spill, on the site and embedded", async (t) => {
  const stdout = "2653750.0\n1000000\n  stored: 12 of 12 partitions, in memory and disk\n";
  const site = await serve(t, DIST);
  const browser = await launchFirefox();
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(`${site.url}lessons/storage-levels/`);
  assert.deepEqual(await page.evaluate(runSpill), { stdout, drawsDisk: true });

  const cells = await page.$$eval("#helpers, #spill", (all) => all.map((cell) => cell.outerHTML));
  const folder = await temporaryFolder(t);
  const loader = `<script type="module" src="${site.url}embed.js"></script>`;
  await writeFile(join(folder, "index.html"), `<!doctype html>${loader}${cells.join("")}`);
  const host = await serve(t, folder, { headers: false });
  await page.goto(host.url.replace("127.0.0.1", "localhost"));
  assert.deepEqual(await page.evaluate(runSpill), { stdout, drawsDisk: true });
});
