// The runtime in each place that it runs: the site's page, the sandbox, and another site's page.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import * as scripts from "../js/support/runs.js";
import * as sites from "./support/bare-site.js";
import { launchChromium, launchChromiumProfile, launchFirefox } from "./support/browsers.js";

const { ENDLESS, runAndStop, SPARK, SPILL, SPILLED, SWALLOWS_STOP } = scripts;
const { capabilities, openRuntime, run } = sites;

const spillDatabases = (tab) =>
  tab.evaluate(async () => (await indexedDB.databases()).map(({ name }) => name));

async function assertSpills(tab, { threads }) {
  const { stdout, error } = await run(tab, SPILL);
  assert.equal(stdout, SPILLED, error);
  assert.equal((await capabilities(tab)).threads > 0, threads);
}

async function assertStops(tab, { keeping }) {
  for (const [name, code] of Object.entries({ ...ENDLESS, swallower: SWALLOWS_STOP })) {
    const { stopped, stateLost } = await tab.evaluate(runAndStop, code);
    assert.deepEqual([name, stopped, stateLost], [name, true, !keeping.includes(name)]);
    assert.equal((await run(tab, `${SPARK}\nprint(total(orders("100k")))`)).stdout, "265375\n");
  }
}

/** Asks Python to reach the site's storage and the listener, in every way that a worker has. */
const reachOut = (listener) => `
import js
from pyodide.ffi import run_sync
def request():
    sent = js.XMLHttpRequest.new()
    sent.open("GET", "${listener}", False)
    sent.send()
def script_worker(code):
    return js.Worker.new(js.URL.createObjectURL(js.Blob.new(js.Array.of(code))))
def refused(attempt):
    try: attempt()
    except Exception: return True
    return False
for attempt in (
    lambda: js.fetch("${listener}").catch(lambda error: None),
    lambda: js.WebSocket.new("${listener}".replace("http", "ws")),
    lambda: js.EventSource.new("${listener}"),
    lambda: script_worker("import('${listener}').catch(() => {}); fetch('${listener}').catch(() => {})"),
):
    refused(attempt)
print(js.origin, refused(request), refused(lambda: js.indexedDB.open("edits")), refused(lambda: js.caches.keys()))`;

async function assertContained(t, tab) {
  const heard = [];
  const listener = createServer((request, response) =>
    response.end(String(heard.push(request.url))),
  );
  listener.on("upgrade", (request, socket) => socket.end(String(heard.push(request.url))));
  await once(listener.listen(0, "127.0.0.1"), "listening");
  t.after(() => listener.close());
  const { stdout, error } = await run(
    tab,
    reachOut(`http://127.0.0.1:${listener.address().port}/`),
  );
  assert.equal(stdout, "null True True True\n", error);
  await new Promise((resolve) => setTimeout(resolve, 500));
  assert.deepEqual(heard, []);
}

test("the runtime", async (t) => {
  const folder = await scripts.temporaryFolder(t);
  await sites.writeBareSite(folder);
  const { url: site } = await sites.serve(t, folder);
  const { url: plainSite } = await sites.serve(t, folder, { headers: false, base: "/a/b/" });
  const otherSite = await sites.serveOtherSite(t, site);

  await t.test("in Chromium", async (t) => {
    const browser = await launchChromiumProfile();
    t.after(() => browser.close());

    await t.test("with threads, spills and stops", async (t) => {
      const tab = await openRuntime(t, browser, site, "page");
      await assertSpills(tab, { threads: true });
      await assertStops(tab, { keeping: Object.keys(ENDLESS) });
    });

    await t.test("without threads, spills through JSPI and stops", async (t) => {
      const tab = await openRuntime(t, browser, plainSite, "page");
      await assertSpills(tab, { threads: false });
      await assertStops(tab, { keeping: ["loop", "sleep", "flood", "query", "spill"] });
    });

    await t.test("sweeps a closed tab's spill, and leaves an open tab's", async (t) => {
      const [staying, closing] = [
        await openRuntime(t, browser, site, "page"),
        await openRuntime(t, browser, site, "page"),
      ];
      await run(staying, SPILL);
      const before = await spillDatabases(staying);
      await run(closing, SPILL);
      const [abandoned] = (await spillDatabases(closing)).filter((name) => !before.includes(name));
      await closing.close();
      await run(await openRuntime(t, browser, site, "page"), SPILL);
      assert.ok(abandoned && !(await spillDatabases(staying)).includes(abandoned));
      const { stdout, stderr } = await run(staying, "print(total(frame))");
      assert.deepEqual([stdout, stderr], ["265375\n", ""]);
    });

    await t.test("recomputes when the quota is full, and says so", async (t) => {
      const { url } = await sites.serve(t, folder);
      const tab = await openRuntime(t, browser, url, "page");
      const devtools = await browser.newCDPSession(tab);
      const origin = new URL(url).origin;
      await devtools.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1 });
      const { stdout, stderr } = await run(tab, SPILL);
      assert.equal(stdout, scripts.RECOMPUTED);
      assert.match(stderr, /Larder: /);
      assert.equal((await capabilities(tab)).storage, "full");
    });

    await t.test("reads a large added file, before and after it is copied", async (t) => {
      const tab = await openRuntime(t, browser, site, "page");
      const code = `${SPARK}\nprint(spark.read.csv("big.csv", schema="n int").groupBy().sum().first()[0])`;
      const printed = await tab.evaluate(async (code) => {
        await runtime.preload();
        const copied = runtime.addFile("big.csv", new Blob(["123\n".repeat(5_000_000)]));
        const early = await runtime.run({ code });
        await copied;
        return [early.stdout, (await runtime.run({ code })).stdout];
      }, code);
      assert.deepEqual(printed, ["615000000\n", "615000000\n"]);
    });

    await t.test("reports a failed download, and tries again at the next run", async (t) => {
      const tab = await openRuntime(t, browser, site, "page");
      await tab.route("**/python.zip", (route) => route.abort(), { times: 1 });
      assert.match((await run(tab, "")).error, /could not start: python\.zip did not download/);
      assert.equal((await run(tab, "print(1)")).stdout, "1\n");
    });

    await t.test("in the sandbox, has threads and spill but reaches nothing", async (t) => {
      const tab = await openRuntime(t, browser, site, "sandbox");
      await assertSpills(tab, { threads: true });
      await assertContained(t, tab);
      await assertContained(t, await openRuntime(t, browser, plainSite, "sandbox"));
    });

    await t.test("embedded, has threads and spill, reaches nothing, and stops", async (t) => {
      const tab = await openRuntime(t, browser, otherSite, "frame");
      await assertSpills(tab, { threads: true });
      await assertContained(t, tab);
      await assertStops(tab, { keeping: Object.keys(ENDLESS) });
      assert.equal(await tab.locator("iframe").count(), 1);
    });

    await t.test("embedded from a host with no headers, gets threads all the same", async (t) => {
      const tab = await openRuntime(t, browser, await sites.serveOtherSite(t, plainSite), "frame");
      await assertSpills(tab, { threads: true });
    });
  });

  await t.test("embedded with storage blocked, recomputes and says so", async (t) => {
    const browser = await launchChromium();
    t.after(() => browser.close());
    const tab = await openRuntime(t, browser, otherSite, "frame");
    const { stdout, stderr } = await run(tab, SPILL);
    assert.equal(stdout, scripts.RECOMPUTED);
    assert.match(stderr, /Larder: /);
    assert.equal((await capabilities(tab)).storage, "blocked");
  });

  await t.test("in Firefox, spills on the site and embedded", async (t) => {
    const browser = await launchFirefox();
    t.after(() => browser.close());
    await t.test("on the site", async (t) => {
      await assertSpills(await openRuntime(t, browser, site, "page"), { threads: true });
    });
    await t.test("embedded", async (t) => {
      const tab = await openRuntime(t, browser, otherSite, "frame");
      const { stdout } = await run(tab, SPILL);
      // Firefox before 153 has no JSPI, and so no way to storage without threads.
      const hasJspi = await tab.evaluate(() => "Suspending" in WebAssembly);
      assert.equal(stdout, hasJspi ? SPILLED : scripts.RECOMPUTED);
      await assertContained(t, tab);
    });
  });
});
