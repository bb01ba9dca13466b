// The `larder` command, as a user runs it.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { SPILL, SPILLED, temporaryFolder } from "./support/runs.js";

const LARDER = resolve("js/cli/larder.js");
const larder = (cwd, ...args) => spawnSync("node", [LARDER, ...args], { cwd, encoding: "utf8" });

async function folderWith(t, code) {
  const folder = await temporaryFolder(t);
  writeFileSync(join(folder, "job.py"), code);
  return folder;
}

test("run prints only the script's output, and works in the current folder", async (t) => {
  const code = `import sys
print("note", file=sys.stderr)
open("made.txt", "w").write("made")
print("y" * 2_000_000)`;
  const folder = await folderWith(t, code);
  const options = { cwd: folder, encoding: "utf8", maxBuffer: 1 << 24 };
  const { stdout, stderr, status } = spawnSync("node", [LARDER, "run", "job.py"], options);
  assert.deepEqual([stdout.length, stderr, status], [2_000_001, "note\n", 0]);
  assert.equal(readFileSync(join(folder, "made.txt"), "utf8"), "made");
});

test("run fails with a traceback on stderr", async (t) => {
  const { stdout, stderr, status } = larder(await folderWith(t, "print(1)\nnope"), "run", "job.py");
  assert.deepEqual([stdout, status], ["1\n", 1]);
  assert.match(stderr, /"job\.py", line 2.*NameError/s);
});

test("an interrupted run removes its spill, and what dead runs left", async (t) => {
  const folder = await folderWith(t, `${SPILL}\nwhile True: pass`);
  const temporary = join(folder, "tmp");
  const deadProcess = spawnSync("node", ["-e", ""]).pid;
  mkdirSync(join(temporary, `larder-spill-${deadProcess}-abcdef`), { recursive: true });
  const env = { ...process.env, TMPDIR: temporary };
  const child = spawn("node", [LARDER, "run", "job.py"], { cwd: folder, env });
  t.after(() => child.kill());
  assert.equal(String(await once(child.stdout, "data")), SPILLED);
  assert.equal(readdirSync(temporary).length, 1);
  child.kill("SIGINT");
  assert.equal((await once(child, "exit"))[0], 130);
  assert.deepEqual(readdirSync(temporary), []);
});

test("dataset writes a file whole, and never over another", async (t) => {
  const folder = await temporaryFolder(t);
  writeFileSync(join(folder, "kiosko_stores.csv"), "mine");
  for (const name of ["kiosko_week.csv", "kiosko_stores.csv"]) larder(folder, "dataset", name);
  assert.match(larder(folder, "dataset", "other.csv").stderr, /not a Kiosko file/);
  assert.deepEqual(readdirSync(folder), ["kiosko_stores.csv", "kiosko_week.csv"]);
  assert.equal(readFileSync(join(folder, "kiosko_stores.csv"), "utf8"), "mine");
  const week = (parent) => readFileSync(join(parent, "kiosko_week.csv"));
  assert.deepEqual(week(folder), week("datasets"));
});

test("every command has help, and mistakes get a plain message", () => {
  for (const name of ["run", "new", "serve", "build", "check", "dataset"]) {
    assert.match(larder(".", name, "--help").stdout, new RegExp(`^Usage: larder ${name} `));
  }
  const mistakes = [
    [["walk"], /no command "walk"/],
    [["run"], /expected one FILE/],
    [["run", "missing.py"], /cannot read missing\.py: no such file/],
    [["run", "a.py", "--fast"], /Unknown option '--fast'/],
    [["run", "a.py", "--threads", "many"], /--threads takes a whole number/],
  ];
  for (const [args, message] of mistakes) {
    const { stdout, stderr, status } = larder(".", ...args);
    assert.match(stderr, message);
    assert.ok(status > 0 && stdout === "");
  }
});

test("run reports a file's malformed values once, over all its pieces and scans", async (t) => {
  const code = `from pyspark.sql import SparkSession
spark = SparkSession.builder.config("spark.sql.files.maxPartitionBytes", 1000).getOrCreate()
open("gaps.csv", "w").write("1\\nNA\\n" * 100 + "NA\\n" * 900)
numbers = spark.read.csv("gaps.csv", "n INT")
numbers.show(2)
numbers.collect()
numbers.collect()`;
  const { stderr } = larder(await folderWith(t, code), "run", "job.py");
  assert.match(stderr, /^[^\n]*made null: 1000, rows dropped: 0[^\n]*line 2, column n: "NA"\n$/);
});
