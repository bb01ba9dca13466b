// Figures that have no DuckDB counterpart: starting, sizes, memory, rows through Python, and Stop.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { FILES } from "./files.js";
import { PRELUDE, pysparkSteps } from "./pyspark-steps.js";
import { timeOnSpark } from "./real-spark.js";
import { measureLongTasks, measureStop } from "./responsiveness.js";
import { FOLDER, local } from "./site.js";
import { WORKLOADS } from "./workloads.js";

const FIRST_RESULT = `${PRELUDE}\nanswer([[spark.range(100).count()]])`;
const REPEAT_VISITS = 5;
const SMALL_QUERIES = 100;
const SMALL = {
  setup: 'small = spark.createDataFrame([(i % 7, i * 0.5) for i in range(100)], "k INT, v DOUBLE")',
  reset: "",
  step: `for _ in range(${SMALL_QUERIES}): small.filter("v > 3").groupBy("k").sum("v").collect()`,
};
const ROWS = `from pyspark.sql import functions as F
rows = [(i, f"name {i}", i * 0.5) for i in range(100_000)]
frame = spark.createDataFrame(rows, "id INT, name STRING, x DOUBLE")`;
const THROUGH_PYTHON = {
  "`createDataFrame`, 100,000 rows of 3 columns":
    'spark.createDataFrame(rows, "id INT, name STRING, x DOUBLE")',
  "`collect` of them": "frame.collect()",
  "A Python UDF over them": 'frame.agg(F.sum(F.udf(len, "int")("name"))).collect()',
};

const ms = (time) => `${time.toFixed(time < 10 ? 2 : 0)} ms`;
const megabytes = (bytes) => `${(bytes / 1e6).toFixed(2)} MB`;

function scanOf(name) {
  const steps = pysparkSteps(WORKLOADS[0], { ...FILES.kiosko, name });
  const memory = `import _larder_host
reply, _ = _larder_host.command('{"op": "memory", "resetPeak": true}', b"", None)
answer([[json.loads(reply)["peak"]]])`;
  return { ...steps, setup: `${steps.setup}\n${memory}`, check: memory };
}

function gzippedSizes(assets) {
  const size = (name) => gzipSync(readFileSync(join(FOLDER, assets, name))).length;
  const names = readdirSync(join(FOLDER, assets)).filter((name) => !name.includes("single"));
  return [
    ["Runtime download, gzipped", megabytes(names.reduce((sum, name) => sum + size(name), 0))],
    ["The engine's share of it", megabytes(size("engine-threads.wasm"))],
  ];
}

function timeCommandLine() {
  const script = join(FOLDER, "first.py");
  writeFileSync(script, FIRST_RESULT);
  const times = [0, 1, 2].map(() => {
    const started = performance.now();
    execFileSync("node", [local("../../js/cli/larder.js"), "run", script]);
    return performance.now() - started;
  });
  return [["`larder run`, to a first result", ms(times[2])]];
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Each visit is a new tab, which stays long enough for the browser to fill its caches. */
async function timeStarts(openPage, assets) {
  async function visit(measure) {
    const page = await openPage();
    await page.waitForTimeout(500);
    const times = await measure(page);
    await page.waitForTimeout(2500);
    await page.close();
    return times;
  }
  const larder = async (page) => {
    const options = { assets, prelude: FIRST_RESULT };
    const start = await page.evaluate((options) => window.start("larder", options), options);
    await page.waitForTimeout(2500);
    return { start, restart: await page.evaluate((code) => window.restart(code), FIRST_RESULT) };
  };
  const stock = (page) =>
    page.evaluate(async () => {
      const started = performance.now();
      await (await import("./pyodide/pyodide.mjs")).loadPyodide();
      return performance.now() - started;
    });

  const rounds = [];
  for (let round = 0; round <= REPEAT_VISITS; round++)
    rounds.push({ ...(await visit(larder)), boot: await visit(stock) });
  const [first, ...repeats] = rounds;
  const [start, restart, boot] = ["start", "restart", "boot"].map((key) =>
    median(repeats.map((round) => round[key])),
  );
  const withShare = (time) => `${ms(time)}; ${(time / boot).toFixed(2)}`;
  return [
    ["First visit (from loopback), to a first result", ms(first.start)],
    ["Stock Pyodide's boot on a repeat visit, with nothing run", ms(boot)],
    ["Repeat visit, to a first result; as a share of that boot", withShare(start)],
    ["Restart, to a first result; the same", withShare(restart)],
  ];
}

async function timeInRuntime(openPage, assets, withSpark) {
  const page = await openPage();
  await page.evaluate((options) => window.start("larder", options), { assets, prelude: PRELUDE });
  const time = (steps) => page.evaluate((steps) => window.time(steps, 3), steps);
  const rows = [];
  for (const name of ["kiosko_orders_at_scale.csv", "kiosko_orders_100m.csv"]) {
    const scan = await time(scanOf(name));
    rows.push([
      `Scan of \`${name}\`; the engine's peak memory`,
      `${ms(scan.ms)}; ${megabytes(scan.answer[0][0])}`,
    ]);
  }
  rows.push(["A 100-row query from Python", ms((await time(SMALL)).ms / SMALL_QUERIES)]);
  if (withSpark)
    rows.push(["The same on warm PySpark", ms(timeOnSpark(FOLDER, [SMALL])[0] / SMALL_QUERIES)]);
  for (const [name, step] of Object.entries(THROUGH_PYTHON))
    rows.push([name, ms((await time({ setup: ROWS, step })).ms)]);
  await page.close();
  return rows;
}

async function timeEmbedded(openPage, assets) {
  const page = await openPage();
  await page.evaluate((options) => window.start("larder", options), {
    assets,
    prelude: PRELUDE,
    place: "frame",
  });
  const scan = await page.evaluate((steps) => window.time(steps, 3), scanOf(FILES.kiosko.name));
  await page.close();
  return [["The 10-million-row scan in the embed frame", ms(scan.ms)]];
}

export async function measureExtras(browser, openPage, assets, withSpark) {
  return [
    ...(await timeStarts(openPage, assets)),
    ...timeCommandLine(),
    ...gzippedSizes(assets),
    ...(await timeInRuntime(openPage, assets, withSpark)),
    ...(await timeEmbedded(openPage, assets)),
    ...(await measureLongTasks(browser)),
    ...(await measureStop(openPage, assets)),
  ];
}
