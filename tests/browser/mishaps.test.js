// What goes wrong in playgrounds: floods, impatient presses, strict settings and small devices.

import assert from "node:assert/strict";
import { test } from "node:test";
import { SPARK, SWALLOWS_STOP } from "../js/support/runs.js";
import { serve } from "./support/bare-site.js";
import { DIST, reach, run, setCode, startGuide } from "./support/guide.js";

const { url, open } = await startGuide();
const press = (cell, name) => cell.getByRole("button", { name, exact: true }).click();

const FLOODS = {
  lines: "while True: print('x' * 50)",
  "both streams": "import sys\nwhile True: print('x' * 50); print('y' * 50, file=sys.stderr)",
  "a collect": `${SPARK}\nprint(orders("100k").collect())\nwhile True: pass`,
};

test("a flood of output is cut with a notice, and the Stop button still works", async (t) => {
  const cell = await reach(await open(t, "playground/"), "larder-cell");
  for (const [name, code] of Object.entries(FLOODS)) {
    await t.test(name, async () => {
      await setCode(cell, code);
      await press(cell, "Run");
      await cell.getByText("The rest is cut").waitFor();
      await press(cell, "Stop");
      await cell.getByRole("status").getByText("Stopped").waitFor();
      assert.ok((await cell.locator(".output *").count()) < 5000);
      assert.equal((await run(cell, "print(1)")).stdout, "1\n");
    });
  }
});

test("long output keeps its text, and a wide table's rows stay whole", async (t) => {
  const cell = await reach(await open(t, "playground/"), "larder-cell");
  const code = "for n in range(9000): print(n)\nfor n in range(3): print('+--' * 2000)";
  const { stdout } = await run(cell, code);
  const parts = await cell.locator(".output .part").allTextContents();
  assert.equal(parts.join(""), stdout);
  assert.ok(parts.length > 3 && parts.every((part) => part.endsWith("\n")));
});

test("when Stop has to end Python, the cell says what was lost", async (t) => {
  const cell = await reach(await open(t, "playground/"), "larder-cell");
  await setCode(cell, SWALLOWS_STOP);
  await press(cell, "Run");
  await cell.getByRole("group", { name: "Output" }).getByText("go").waitFor();
  await press(cell, "Stop");
  await cell.getByText("variables, caches and written files were lost").waitFor();
  assert.equal((await run(cell, "print(1)")).stdout, "1\n");
});

test("impatient presses of Restart and Run leave one runtime", { timeout: 120_000 }, async (t) => {
  const page = await open(t, "playground/");
  const cell = await reach(page, "larder-cell");
  await run(cell, "print(1)");
  const ofOneRuntime = page.workers().length;
  for (const pause of [0, 0, 30, 100, 300, 1000]) {
    await press(cell, "Restart");
    await press(cell, "Run");
    await page.waitForTimeout(pause);
  }
  await cell.getByRole("status").getByText("Finished").waitFor();
  assert.equal(await cell.getByRole("group", { name: "Output" }).textContent(), "1\n");
  // Chromium gives a busy worker a moment before it ends it.
  while (page.workers().length > ofOneRuntime)
    await Promise.any(page.workers().map((worker) => worker.waitForEvent("close")));
});

test("a lesson runs without a request to any other origin", async (t) => {
  const page = await open(t, "./");
  const requests = [];
  page.context().on("request", (request) => requests.push(new URL(request.url())));
  await page.goto(`${url}lessons/traps/`);
  assert.equal((await run(await reach(page, "#peek"))).error, null);
  assert.ok(requests.some(({ pathname }) => pathname.endsWith(".wasm")));
  assert.deepEqual(
    requests.filter(({ origin }) => ![new URL(url).origin, "null"].includes(origin)),
    [],
  );
});

test("a hard reload on a host with no headers loads once, and still runs", async (t) => {
  const host = await serve(t, DIST, { headers: false });
  const page = await open(t, `${host.url}playground/`, { serviceWorkers: "allow" });
  await page.getByText("Every lesson now works offline").waitFor();
  let loads = 0;
  page.on("load", () => loads++);
  const devtools = await page.context().newCDPSession(page);
  await Promise.all([
    page.waitForEvent("load"),
    devtools.send("Page.reload", { ignoreCache: true }),
  ]);
  assert.equal((await run(await reach(page, "larder-cell"), "print(1)")).stdout, "1\n");
  assert.deepEqual([loads, await page.evaluate(() => crossOriginIsolated)], [1, false]);
});

test("a device that cannot hold the full cache gets a clear error, and fewer rows work", async (t) => {
  const page = await open(t, "./");
  await page.context().route(/worker[^/]*\.js$/, async (route) => {
    const response = await route.fetch();
    const small = `Object.defineProperty(navigator, "deviceMemory", { value: 0.5 });`;
    await route.fulfill({ response, body: small + (await response.text()) });
  });
  await page.goto(`${url}lessons/when-caching-helps/`);
  const compare = await reach(page, "larder-compare");
  const [uncached, cached] = await run(compare);
  assert.match(uncached.stdout, /^26537500.0\n/);
  assert.match(cached.error, /LARDER_OUT_OF_MEMORY.*Try fewer rows/);
  await press(compare, "Use 1 million rows");
  for (const { stdout } of await run(compare)) assert.match(stdout, /^2653750.0\n/);
});
