// Runs a guide's scripts on real PySpark, and tells where its output differs from Larder's.

import { execFile } from "node:child_process";
import { mkdtempDisposable, readFile, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { promisify } from "node:util";
import { ROWS } from "../state/controls.js";
import { GuideError } from "./guide-error.js";
import { digest } from "./record.js";

/** @import { Run } from "../state/session.js" */
/** @import { Task } from "./scripts.js" */
/** @import { Guide } from "./source.js" */

/** @typedef {{ scripts: string, stdout: string, failed: boolean }} Outcome `scripts` is a digest of what ran. */

const RUNNER = join(import.meta.dirname, "run_on_spark.py");
const DATASETS = join(import.meta.dirname, "../../datasets");
const SMALL_TABLES = ["kiosko_week.csv", "kiosko_stores.csv", "kiosko_products.csv"];

/** What differs between two runs of Spark itself. A scan line is cut at a width that ids count towards. */
const INCIDENTAL =
  /(?<=[\w)]#|plan_id=|local-)\d+|(?<=DataFilters: ).*?(?=, Format:)|(?<=file:)\/[^\s,\]]*| +$/gm;

/** @param {Task} task */
const scriptsOf = ({ before, script }) => [...before, script];

/**
 * Uses the Python named by PYSPARK_PYTHON, or else `python3`.
 * @param {Guide} guide
 * @param {Task[]} tasks
 * @returns {Promise<Record<string, Outcome>>} By task key.
 */
export async function runOnSpark(guide, tasks) {
  const python = process.env.PYSPARK_PYTHON ?? "python3";
  await using folder = await mkdtempDisposable(join(tmpdir(), "larder-spark-"));
  const cwd = folder.path;
  /** @param {string[]} args */
  const runPython = (...args) => promisify(execFile)(python, args, { cwd, maxBuffer: 1 << 28 });
  try {
    await runPython("-c", "import pyspark");
    const scripts = JSON.stringify(tasks.map(scriptsOf));
    const generated = Object.keys(ROWS.choices).filter((name) => scripts.includes(name));
    if (generated.length > 0) await runPython(join(DATASETS, "make_data.py"), ...generated);
    const tables = [...SMALL_TABLES.map((name) => join(DATASETS, name)), ...guide.dataFiles];
    for (const [name, path] of new Map(tables.map((path) => [basename(path), resolve(path)])))
      await symlink(path, join(cwd, name));
    await writeFile(join(cwd, ".tasks.json"), scripts);
    await runPython(RUNNER, ".tasks.json", ".outcomes.json");
    const outcomes = JSON.parse(await readFile(join(cwd, ".outcomes.json"), "utf8"));
    return Object.fromEntries(
      tasks.map((task, index) => [
        task.key,
        { scripts: digest(scriptsOf(task)), ...outcomes[index] },
      ]),
    );
  } catch (error) {
    const advice = `Install pyspark 4.1 and Java for ${python}, or set PYSPARK_PYTHON to a Python that has them.`;
    const detail = /** @type {Error} */ (error).message.trim().split("\n").at(-1);
    throw new GuideError(
      { path: guide.home.path, line: 1 },
      `Real Spark could not be run (${detail}). ${advice}`,
    );
  }
}

/** @param {Task} task @param {Run} run @param {Outcome | undefined} outcome @returns {string | null} */
export function sparkDifference(task, run, outcome) {
  if (outcome?.scripts !== digest(scriptsOf(task)))
    return "This script has changed since it was run on real Spark.";
  if (outcome.failed !== (run.error !== null))
    return `This script fails only on ${outcome.failed ? "real Spark" : "Larder"}.`;
  const [spark, larder] = [outcome.stdout, run.stdout].map((text) =>
    text.replace(INCIDENTAL, "").split("\n"),
  );
  const lines = Array.from({ length: Math.max(spark.length, larder.length) }, (_, index) => index);
  const differences = lines
    .filter((index) => spark[index] !== larder[index])
    .map(
      (index) =>
        `\n  line ${index + 1} on Spark:  ${spark[index] ?? ""}\n  line ${index + 1} on Larder: ${larder[index] ?? ""}`,
    );
  return differences.length > 0
    ? `The output differs from real Spark's.${differences.join("")}`
    : null;
}
