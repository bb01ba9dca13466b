// Records the output and figures of a guide's cells. A run is repeated only when something it depends on changes.

import { createHash } from "node:crypto";
import { mkdir, readdir, readFile, stat, writeFile } from "node:fs/promises";
import { factsOf } from "../state/facts.js";
import { GuideError } from "./guide-error.js";
import { requireExpectedEnd, runTask, tasksOf, withRuntime } from "./scripts.js";

/** @import { Runtime } from "../client/runtime.js" */
/** @import { Facts } from "../state/facts.js" */
/** @import { Cell } from "./fences.js" */
/** @import { Task } from "./scripts.js" */
/** @import { Guide } from "./source.js" */

/** @typedef {Facts & { error: string | null }} Recording */
/** @typedef {{ runs: Map<Cell, Recording[]>, api: Record<string, string[]> }} Recordings */

const STORE = new URL("../../build/recordings/", import.meta.url);
const STATE = new URL("../state/", import.meta.url);

/** Lists the names that the editor completes, by what they follow. */
const LIST_API = `
import json
from pyspark import StorageLevel, sql
from pyspark.sql import catalog, functions, readwriter, types

def names(*owners):
    return sorted({name for owner in owners for name in dir(owner) if not name.startswith("_")})

print(json.dumps({
    "F": [name for name in names(functions) if name[0].islower() and callable(getattr(functions, name))],
    "T": [name for name in names(types) if name.endswith(("Type", "Field"))],
    "spark": names(sql.SparkSession),
    "catalog": names(catalog.Catalog),
    "read": names(readwriter.DataFrameReader),
    "write": names(readwriter.DataFrameWriter),
    "Window": names(sql.Window),
    "StorageLevel": [name for name in names(StorageLevel) if name.isupper()],
    "": names(sql.DataFrame, sql.GroupedData, sql.Column),
}))
`;

/**
 * @param {Guide} guide
 * @param {string} runtimeVersion Changes whenever the engine or the Python package does.
 * @returns {Promise<Recordings>}
 */
export async function recordGuide(guide, runtimeVersion) {
  const stateFiles = (await readdir(STATE))
    .sort()
    .map((name) => readFile(new URL(name, STATE), "utf8"));
  const dataFiles = guide.dataFiles.map(async (path) => [path, (await stat(path)).ctimeMs]);
  const version = digest([
    runtimeVersion,
    await Promise.all(stateFiles),
    await Promise.all(dataFiles),
  ]);
  return withRuntime(guide, async (runtime) => {
    /** @type {Recordings["runs"]} */
    const runs = new Map();
    for (const task of tasksOf(guide).filter(
      ({ cell }) => cell.kind === "cell" || cell.kind === "compare",
    )) {
      const { cell, script, before } = task;
      const recording = await remembered([version, before, script, cell.fails], () =>
        recordTask(runtime, task),
      );
      runs.set(cell, [...(runs.get(cell) ?? []), recording]);
    }
    return { runs, api: await remembered([version, LIST_API], () => listApi(runtime, guide)) };
  });
}

/** @param {Runtime} runtime @param {Task} task @returns {Promise<Recording>} */
function recordTask(runtime, task) {
  return runTask(runtime, task, (run) => {
    requireExpectedEnd(task, run);
    return { ...factsOf(run), error: run.error };
  });
}

/** @param {Runtime} runtime @param {Guide} guide */
async function listApi(runtime, guide) {
  const { stdout, error } = await runtime.run({ code: LIST_API });
  if (error !== null) throw new GuideError({ path: guide.home.path, line: 1 }, error);
  return JSON.parse(stdout);
}

/** @param {unknown} value */
export const digest = (value) =>
  createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 24);

/**
 * @template Value
 * @param {unknown} inputs
 * @param {() => Promise<Value>} compute
 * @returns {Promise<Value>}
 */
async function remembered(inputs, compute) {
  const file = new URL(`${digest(inputs)}.json`, STORE);
  const known = await readFile(file, "utf8")
    .then(JSON.parse)
    .catch(() => undefined);
  if (known !== undefined) return known;
  const value = await compute();
  // An installed package may be read-only, which only makes the next build slower.
  await mkdir(STORE, { recursive: true })
    .then(() => writeFile(file, JSON.stringify(value)))
    .catch(() => {});
  return value;
}
