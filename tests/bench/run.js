// Times Larder beside DuckDB-Wasm in one browser, checks that their answers agree, and prints
// Markdown tables.

import assert from "node:assert/strict";
import { cpus } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { serveFolder } from "../../js/hosting/server.js";
import { launchChromiumProfile } from "../browser/support/browsers.js";
import { duckdbSteps } from "./duckdb-steps.js";
import { measureExtras } from "./extras.js";
import { FILES, writeFile } from "./files.js";
import { PRELUDE, pysparkSteps } from "./pyspark-steps.js";
import { timeOnSpark } from "./real-spark.js";
import { FOLDER, writeSite } from "./site.js";
import { WORKLOADS } from "./workloads.js";

const USAGE = `Usage: ./build.sh bench [OPTION...] [PATTERN]

PATTERN is a regular expression for groups (lessons, queries, files, extras) or names.
  --single      Time both engines' builds without threads
  --alone       Leave DuckDB-Wasm out
  --spark       Also time real PySpark, from the conda environment in LARDER_SPARK
  --repeats N   Timed runs of each workload, after one to warm up (3)`;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    single: { type: "boolean" },
    alone: { type: "boolean" },
    spark: { type: "boolean" },
    repeats: { type: "string", default: "3" },
    help: { type: "boolean" },
  },
});
if (options.help) {
  console.log(USAGE);
  process.exit();
}
const pattern = new RegExp(positionals[0] ?? "", "i");

const assets = await writeSite();
const server = await serveFolder(FOLDER, { headers: !options.single });
const browser = await launchChromiumProfile();

async function openPage() {
  const page = await browser.newPage();
  await page.goto(server.url);
  return page;
}

async function measure(engine, stepsOf, file, workloads) {
  const page = await openPage();
  const { name, addedAs, builtIn } = file;
  const start = { assets, prelude: PRELUDE, file: { name, addedAs, builtIn } };
  await page.evaluate(([engine, start]) => window.start(engine, start), [engine, start]);
  const results = [];
  for (const [index, workload] of workloads.entries()) {
    const steps = stepsOf(workload, file, workloads[index - 1]);
    results.push(
      await page.evaluate(
        ([steps, repeats]) => window.time(steps, repeats),
        [steps, Number(options.repeats)],
      ),
    );
  }
  await page.close();
  return results;
}

// The engines add floating-point numbers in different orders.
function assertSameAnswer(name, ours, theirs) {
  const key = (row) =>
    String(row.map((value) => (typeof value === "number" ? value.toPrecision(7) : value)));
  const cells = (rows) => rows.toSorted((a, b) => key(a).localeCompare(key(b))).flat();
  const [a, b] = [cells(ours), cells(theirs)];
  const close = (x, y) => x === y || Math.abs(x - y) <= 1e-8 * Math.abs(y);
  assert.ok(
    a.length > 0 && a.length === b.length && a.every((x, i) => close(x, b[i])),
    `${name}: ${a.slice(0, 9)} against ${b.slice(0, 9)}`,
  );
}

const printRow = (...cells) => console.log(`| ${cells.join(" | ")} |`);
const ratio = (slow, fast) => `${(slow / fast).toFixed(1)}x`;

async function compare(file, workloads) {
  writeFile(join(FOLDER, "data"), file);
  const ours = await measure("larder", pysparkSteps, file, workloads);
  const theirs = options.alone ? [] : await measure("duckdb", duckdbSteps, file, workloads);
  return workloads.map((workload, i) => {
    if (theirs[i]) assertSameAnswer(workload.name, ours[i].answer, theirs[i].answer);
    const peer = theirs[i] ? [theirs[i].ms.toFixed(0), ratio(theirs[i].ms, ours[i].ms)] : ["", ""];
    printRow(
      workload.name,
      ours[i].ms.toFixed(0),
      ...peer,
      workload.target ? `${workload.target}x` : "",
    );
    return { workload, ms: ours[i].ms, peerMs: theirs[i]?.ms };
  });
}

function printGeometricMean(results) {
  const logs = results
    .filter(({ workload, peerMs }) => workload.group === "queries" && peerMs)
    .map(({ ms, peerMs }) => Math.log(peerMs / ms));
  const mean = Math.exp(logs.reduce((sum, log) => sum + log, 0) / logs.length);
  if (logs.length)
    printRow(`Geometric mean of the ${logs.length} queries`, "", "", ratio(mean, 1), "3x");
}

function compareWithSpark(results) {
  const chosen = results.filter(({ workload }) => workload.spark);
  const times = timeOnSpark(
    join(FOLDER, "data"),
    chosen.map(({ workload }) => pysparkSteps(workload, FILES[workload.file])),
  );
  console.log("\n| Work | Larder, ms | PySpark, ms | Ratio |\n|---|--:|--:|--:|");
  for (const [i, { workload, ms }] of chosen.entries())
    printRow(workload.name, ms.toFixed(0), times[i].toFixed(0), ratio(times[i], ms));
}

try {
  console.log(
    `${cpus().length} cores of ${cpus()[0].model}; Chromium ${browser.browser().version()}\n`,
  );
  // These come first, while the browser has cached nothing and a first visit is one.
  const extras = pattern.test("extras")
    ? await measureExtras(browser, openPage, assets, options.spark)
    : [];
  const chosen = WORKLOADS.filter(({ group, name }) => pattern.test(group) || pattern.test(name));
  if (chosen.length)
    console.log("| Work | Larder, ms | DuckDB-Wasm, ms | Ratio | Goal |\n|---|--:|--:|--:|--:|");
  const results = [];
  for (const [key, file] of Object.entries(FILES)) {
    const workloads = chosen.filter((workload) => workload.file === key);
    if (workloads.length) results.push(...(await compare(file, workloads)));
  }
  printGeometricMean(results);
  if (options.spark && results.some(({ workload }) => workload.spark)) compareWithSpark(results);
  if (extras.length) console.log("\n| Measure | Figure |\n|---|--:|");
  for (const row of extras) printRow(...row);
} finally {
  await browser.close();
  await server.close();
}
