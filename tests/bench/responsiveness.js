// How promptly the page answers during a run: its longest task on real pages, and Stop.

import assert from "node:assert/strict";
import { serveFolder } from "../../js/hosting/server.js";
import { FULL_FILE } from "../../js/state/controls.js";
import { SPARK } from "../js/support/runs.js";
import { local } from "./site.js";

const manyJobs = `${SPARK}
cached = orders("100k").cache()
for quantity in range(300):
    print(cached.filter(F.col("quantity") > quantity % 5).groupBy("store_id").count().collect())`;

/** `detail` is the view that stays open under the charts, and is drawn again as the run goes. */
export const PAGES = [
  {
    name: "the comparison on the full file",
    path: "lessons/when-caching-helps/",
    cell: "larder-compare",
  },
  {
    name: "the spill lesson on the full file",
    path: "lessons/storage-levels/",
    cell: "#spill",
    detail: "Blocks",
  },
  {
    name: "300 queries, with their jobs listed",
    path: "playground/",
    cell: "larder-cell",
    code: manyJobs,
    detail: "Jobs",
  },
  {
    name: "300 queries, with their plans",
    path: "playground/",
    cell: "larder-cell",
    code: manyJobs,
    detail: "Plan",
  },
  {
    name: "eight caches of 200 partitions, with their blocks",
    path: "playground/",
    cell: "larder-cell",
    code: `${SPARK}
for n in range(8):
    cached = orders("100k").groupBy("store_id", F.lit(n)).count().cache()
    for _ in range(24): cached.count()`,
    detail: "Blocks",
  },
  {
    name: "a flood of output",
    path: "playground/",
    cell: "larder-cell",
    code: `${SPARK}\norders("100k").show(20_000)\nfor n in range(200_000): print(n)`,
  },
];

const NOOP = '.write.format("noop").mode("overwrite").save()';
const STOPPED = {
  "a long scan": 'total(orders("1000m"))',
  "a sort": `while True: orders("10m").select("unit_price", "order_id").orderBy("unit_price", "order_id")${NOOP}`,
  "an exploding join":
    'orders("1m").alias("a").join(orders("1m").alias("b"), "store_id").agg(F.sum(F.col("a.quantity") * F.col("b.unit_price"))).collect()',
  "a spill in flight": 'total(orders("1000m").persist(StorageLevel.DISK_ONLY))',
};
/** Stop is pressed at each of these times, so as to meet each phase of the work. */
const STOP_AFTER_MS = [100, 250, 400, 550, 700, 850, 1000, 1300, 1600];

/** Readies a page's cell, with Python started and `detail` open. */
export async function openCell(browser, site, { path, cell: selector, code, detail }) {
  const page = await browser.newPage();
  await page.goto(site + path);
  await page.locator("#runtime-status[data-phase=ready]").waitFor();
  const cell = page.locator(selector).first();
  await cell.scrollIntoViewIfNeeded();
  await cell.evaluate(
    (node, [code, full]) => {
      for (const draft of node.drafts)
        draft.edit(code ?? draft.original.replace(/kiosko_orders_\w+\.csv/g, full));
    },
    [code, FULL_FILE],
  );
  if (detail) {
    await cell.evaluate((node) => node.run());
    await cell.getByRole("button", { name: detail }).click();
  }
  await page.waitForTimeout(1000);
  return { page, cell };
}

/** Runs in the page. Browsers report only the tasks that take over 50 ms. */
async function longTasksOfRun(cell) {
  const durations = [];
  new PerformanceObserver((list) => {
    durations.push(...list.getEntries().map(({ duration }) => duration));
  }).observe({ type: "longtask" });
  const errors = [await cell.run()].flat().flatMap(({ error }) => error ?? []);
  await new Promise((resolve) => setTimeout(resolve, 500));
  return { durations, errors, charts: cell.shadowRoot.querySelectorAll(".chart").length };
}

export async function measureLongTasks(browser) {
  const server = await serveFolder(local("../../dist"));
  const rows = [];
  for (const what of PAGES) {
    const { page, cell } = await openCell(browser, server.url, what);
    const { durations, errors, charts } = await cell.evaluate(longTasksOfRun);
    assert.ok(errors.length === 0 && charts > 0, `${what.name}: ${errors}`);
    const longest = durations.length > 0 ? `, the longest ${Math.max(...durations)} ms` : "";
    rows.push([`Tasks over 50 ms on the page's thread: ${what.name}`, durations.length + longest]);
    await page.close();
  }
  await server.close();
  return rows;
}

/** Runs in the page: the time from Stop until the run has ended. */
async function stopLatency([code, afterMs]) {
  const stopper = new AbortController();
  let pressed;
  const press = () => {
    pressed = performance.now();
    stopper.abort();
  };
  const onStart = () => setTimeout(press, afterMs);
  const result = await window.runtime.run({ code, onStart, signal: stopper.signal });
  return { ...result, ms: performance.now() - pressed };
}

export async function measureStop(openPage, assets) {
  const page = await openPage();
  await page.evaluate((options) => window.start("larder", options), { assets, prelude: SPARK });
  const rows = [];
  for (const [name, code] of Object.entries(STOPPED)) {
    const times = [];
    for (const afterMs of STOP_AFTER_MS) {
      const { stopped, stateLost, error, ms } = await page.evaluate(stopLatency, [code, afterMs]);
      assert.ok(stopped && !stateLost, `${name}: ${error}`);
      times.push(Math.round(ms));
      await page.evaluate(() => window.runtime.run({ code: "spark.catalog.clearCache()" }));
    }
    times.sort((a, b) => a - b);
    rows.push([
      `Stop during ${name}: median; slowest`,
      `${times[times.length >> 1]} ms; ${times.at(-1)} ms`,
    ]);
  }
  await page.close();
  return rows;
}
