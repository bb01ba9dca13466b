// The service worker: isolation on a host with no headers, offline use, and updates.

import assert from "node:assert/strict";
import { test } from "node:test";
import { SPILL, SPILLED, temporaryFolder } from "../js/support/runs.js";
import { capabilities, run, serve, writeBareSite } from "./support/bare-site.js";
import { launchChromium } from "./support/browsers.js";

const savedForOffline = (tab) =>
  tab.waitForFunction(() => window.offline?.status.value.offline === "ready");

async function visit(context, url) {
  const tab = await context.newPage();
  const loads = [];
  tab.on("request", (request) => request.isNavigationRequest() && loads.push(request.url()));
  await tab.goto(url, { waitUntil: "commit" });
  return { tab, loads };
}

test("the service worker", async (t) => {
  const folder = await temporaryFolder(t);
  await writeBareSite(folder);
  const browser = await launchChromium();
  t.after(() => browser.close());
  const plainHost = (t) => serve(t, folder, { headers: false, base: "/user/guide/" });

  await t.test("isolates after one reload, then works with the server stopped", async (t) => {
    const server = await plainHost(t);
    const context = await browser.newContext();
    const { tab, loads } = await visit(context, `${server.url}app.html`);
    await savedForOffline(tab);
    assert.equal(loads.length, 2);
    await server.close();

    await tab.goto(`${server.url}?never=visited`);
    await tab.evaluate(() => void start("page"));
    assert.equal((await run(tab, SPILL)).stdout, SPILLED);
    assert.ok((await capabilities(tab)).threads > 0);
    await tab.evaluate(() => void start("sandbox"));
    assert.equal((await run(tab, "print(1)")).stdout, "1\n");
    await context.close();
  });

  await t.test("never reloads where it is blocked", async (t) => {
    const context = await browser.newContext({ serviceWorkers: "block" });
    const { tab, loads } = await visit(context, `${(await plainHost(t)).url}app.html`);
    await tab.waitForFunction(() => window.offline);
    await tab.evaluate(() => void start("page"));
    assert.equal((await run(tab, "print(1)")).stdout, "1\n");
    assert.equal(loads.length, 1);
    await context.close();
  });

  await t.test("updates on a click, and an older tab goes on working", async (t) => {
    const server = await plainHost(t);
    const context = await browser.newContext();
    const { tab } = await visit(context, `${server.url}app.html`);
    await savedForOffline(tab);
    await tab.evaluate(() => localStorage.setItem("edit", "mine"));
    const { tab: older } = await visit(context, `${server.url}app.html`);
    await savedForOffline(older);

    await writeBareSite(folder, "second");
    await tab.reload();
    await tab.waitForFunction(() => window.offline?.status.value.updateReady);
    assert.equal(await tab.textContent("p"), "first");
    await server.close();
    await tab.evaluate(() => void offline.applyUpdate());
    await tab.getByText("second").waitFor();
    await savedForOffline(tab);
    assert.equal(await tab.evaluate(() => localStorage.getItem("edit")), "mine");

    assert.equal(await older.textContent("p"), "first");
    await older.evaluate(() => void start("page"));
    assert.equal((await run(older, "print(1)")).stdout, "1\n");
    await context.close();
  });
});
