import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { temporaryFolder } from "../js/support/runs.js";
import { serve } from "./support/bare-site.js";
import { codeOf, reach, run, setCode, startGuide } from "./support/guide.js";

const { url, open } = await startGuide();
const LOADER = `<script type="module" src="${url}embed.js"></script>`;

/** An ordinary page of another site. */
async function host(t, body, options) {
  const folder = await temporaryFolder(t);
  await writeFile(
    join(folder, "index.html"),
    `<!doctype html><meta charset="utf-8"><title>Host</title>${body}`,
  );
  await writeFile(join(folder, "rainfall.csv"), "city,millimetres\nBergen,20.5\nCairo,0.5\n");
  const server = await serve(t, folder, { headers: false });
  return open(t, server.url.replace("127.0.0.1", "localhost"), options);
}

test("the manual's examples work on another site", async (t) => {
  const manual = await readFile(new URL("../../docs/embedding.md", import.meta.url), "utf8");
  const examples = [...manual.matchAll(/```html\n(.*?)```/gs)]
    .map(([, example]) => example)
    .join("");
  const page = await host(t, examples.replace("https://example.org/larder/", url));
  assert.deepEqual(await run(page.locator("#wettest")), { stdout: "20.5\n", error: null });
  assert.deepEqual(await run(page.locator("larder-cell").first()), {
    stdout: "100000\n",
    error: null,
  });
  assert.deepEqual(
    await run(page.locator("larder-compare")),
    Array(2).fill({ stdout: "40 40\n", error: null }),
  );
});

test("below the fold, cells cost under 15 KB and move neither the focus nor the page", async (t) => {
  const page = await host(
    t,
    `${LOADER}<input autofocus><div style="height: 5000px"></div><larder-cell>print(1)</larder-cell>`,
  );
  await page.waitForLoadState("networkidle");
  const scripts = await page.evaluate(() =>
    performance.getEntriesByType("resource").map(({ name }) => name),
  );
  const bodies = await Promise.all(
    scripts.map(async (name) => gzipSync(await (await fetch(name)).arrayBuffer())),
  );
  assert.ok(Buffer.concat(bodies).length < 15_000);
  assert.equal((await run(page.locator("larder-cell"))).stdout, "1\n");
  assert.deepEqual(await page.evaluate(() => [scrollY, document.activeElement.localName]), [
    0,
    "input",
  ]);
});

test("ten cells share one runtime and one session, unless they name another", async (t) => {
  const cells = `<larder-cell setup hidden>count = 0</larder-cell>${"<larder-cell>count += 1; print(count)</larder-cell>".repeat(10)}`;
  const page = await host(
    t,
    `${LOADER}${cells}<larder-cell session="other">print(count)</larder-cell>`,
  );
  const results = await page
    .locator("larder-cell:not([setup])")
    .evaluateAll((all) => Promise.all(all.map((cell) => cell.run())));
  assert.match(results.pop().error, /NameError/);
  assert.equal(results.map(({ stdout }) => stdout.trim()).join(), "1,2,3,4,5,6,7,8,9,10");
  assert.equal(await page.locator("iframe").count(), 1);
});

test("a cell made by script can be stopped at once, and a missing file is explained", async (t) => {
  const page = await host(t, LOADER);
  const [stopped, missing] = await page.evaluate(async () => {
    const cell = document.body.appendChild(document.createElement("larder-cell"));
    cell.textContent = "while True: pass";
    const endless = cell.run();
    cell.stop();
    const first = await endless;
    cell.setAttribute("files", "absent.csv");
    return [first, await cell.run()];
  });
  assert.deepEqual(stopped, { stdout: "", error: "Stopped." });
  assert.match(missing.error, /Could not fetch .*absent.csv.*404/);
});

test("a cell survives hostile CSS, and follows the host's theme when it switches", async (t) => {
  const css = `<style>html { font-size: 4px } .night { background: #111 }
    * { color: red !important; font: italic 40px/5 cursive !important; letter-spacing: 9px !important; display: revert }
    button, div, pre { display: none !important }</style>`;
  const page = await host(t, `${LOADER}${css}<larder-cell>print(1)</larder-cell>`, {
    colorScheme: "dark",
  });
  const line = (await reach(page, "larder-cell")).locator(".cm-line");
  const look = () =>
    line.evaluate((node) =>
      ["color", "fontSize", "letterSpacing"].map((name) => getComputedStyle(node)[name]),
    );
  assert.deepEqual(await look(), ["rgb(36, 33, 27)", "13px", "normal"]);
  await page.evaluate(() => document.body.classList.add("night"));
  assert.equal((await look())[0], "rgb(233, 231, 223)");
});

test("a cell neither calls the host's module loader nor adds globals, but for lit's version list", async (t) => {
  const loader = `<script>
    var calls = [], define = () => calls.push("define"), require = () => calls.push("require");
    define.amd = {};
    const before = new Set(Object.keys(window));
  </script>`;
  const page = await host(t, `${loader}${LOADER}<larder-cell>print(1)</larder-cell>`);
  assert.equal((await run(await reach(page, "larder-cell"))).stdout, "1\n");
  const added = () =>
    Object.keys(window).filter((name) => !before.has(name) && /^[a-z]/i.test(name));
  assert.deepEqual(await page.evaluate(() => calls), []);
  assert.deepEqual(await page.evaluate(added), ["litHtmlVersions"]);
});

test("copied embed code and the plain iframe carry awkward code unchanged", async (t) => {
  const code = 'print(1 < 2, "</larder-cell> &amp; é")';
  const cell = await reach(
    await open(t, "playground/", { permissions: ["clipboard-read", "clipboard-write"] }),
    "larder-cell",
  );
  await setCode(cell, code);
  await cell.getByRole("button", { name: "More" }).click();
  await cell.getByRole("button", { name: "Copy embed code" }).click();
  const embed = await cell.evaluate(() => navigator.clipboard.readText());

  const page = await host(t, embed + (await cell.getByLabel("iframe").inputValue()));
  assert.equal(await codeOf(await reach(page, "larder-cell")), code);
  const framed = page.frameLocator("iframe[title='PySpark cell']");
  await framed.getByRole("button", { name: "Run" }).click();
  await framed.getByText("True </larder-cell> &amp; é").waitFor();
});

test("with storage blocked, what does not fit is recomputed, and a notice links to a full tab", async (t) => {
  const code = `from pyspark.sql import SparkSession
spark = SparkSession.builder.config("spark.memory.fraction", "0.02").getOrCreate()
orders = spark.read.csv("kiosko_orders_1m.csv", header=True).cache()
print(orders.count(), orders.count())`;
  const cell = await reach(
    await host(t, `${LOADER}<larder-cell>${code}</larder-cell>`),
    "larder-cell",
  );
  assert.equal((await run(cell)).stdout, "1000000 1000000\n");
  await cell.locator(`a[href^="${url}playground/"]`).waitFor();
});
