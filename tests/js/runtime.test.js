// The runtime under Node, through the API that pages use.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { createNodeRuntime } from "../../js/client/node.js";
import { reserveMemory } from "../../js/runtime/engine-memory.js";
import * as scripts from "./support/runs.js";

const { ENDLESS, runAndStop, SPARK, SPILL, SWALLOWS_STOP } = scripts;
const runtime = createNodeRuntime({ threads: 2 });
after(() => runtime.close());

async function printed(code, session) {
  const { stdout, error } = await runtime.run({ code, session });
  assert.equal(error, null);
  return stdout;
}

test("sessions have their own variables and folders, until they are closed", async () => {
  const look = "import os\nprint('x' in globals(), os.listdir())";
  await printed("x = 1\nopen('note.txt', 'w').close()", "a");
  assert.equal(await printed(look, "a"), "True ['note.txt']\n");
  assert.equal(await printed(look, "../a"), "False []\n");
  await runtime.closeSession("a");
  assert.equal(await printed(look, "a"), "False []\n");
});

test("an error gives its line, and keeps the output before it", async () => {
  const result = await runtime.run({ code: "print('é', end='')\n1 / 0", name: "cell.py" });
  assert.equal(result.stdout, "é");
  assert.equal(result.errorLine, 2);
  assert.match(result.error, /cell\.py.*ZeroDivisionError/s);
});

test("Spark reads what Python writes, and what Spark writes can be fetched", async () => {
  const code = `${SPARK}
with open("in.csv", "w") as file: file.write("a,b\\n1,2\\n")
spark.read.csv("in.csv", header=True).write.csv("out")`;
  await printed(code, "files");
  const files = await runtime.listFiles("files");
  const part = files.find(({ path }) => path.startsWith("out/part-"));
  assert.deepEqual(files[0], { path: "in.csv", size: 8 });
  assert.equal(await (await runtime.readFile("files", part.path)).text(), "1,2\n");
  await assert.rejects(runtime.readFile("files", "nothing"), /no file nothing/);
});

test("Python sees the Kiosko files, and appending makes a copy that Spark then reads", async () => {
  const code = `${SPARK}
import os
print(os.path.getsize("kiosko_orders_at_scale.csv"), os.path.exists("kiosko_none.csv"), os.listdir())
last = open("kiosko_week.csv").readlines()[-1]
with open("kiosko_week.csv", "a") as file: file.write(last)
print(spark.read.csv("kiosko_week.csv", header=True).count())`;
  assert.equal(await printed(code, "kiosko"), "601305672 False []\n41\n");
});

test("an added file is read-only, in every session, and outlasts a restart", async () => {
  await runtime.addFile("mine.csv", new Blob(["a\nb\n"]));
  await runtime.restart();
  const code = `${SPARK}\nprint(spark.read.csv("mine.csv").count(), open("mine.csv").read(1))`;
  assert.equal(await printed(code, "reader"), "2 a\n");
  assert.match((await runtime.run({ code: "open('mine.csv', 'w')" })).error, /PermissionError/);
  assert.deepEqual(await runtime.listFiles("reader"), []);
  await runtime.removeFile("mine.csv");
  assert.match((await runtime.run({ code, session: "reader" })).error, /PATH_NOT_FOUND/);
  await assert.rejects(runtime.addFile("../mine.csv", new Blob([])), /not a file name/);
});

test("a dataset streams the bytes that Python reads", async () => {
  const week = await new Response(runtime.datasetStream("kiosko_week.csv")).text();
  assert.equal(week, readFileSync("datasets/kiosko_week.csv", "utf8"));
  const hash = createHash("md5");
  for await (const piece of runtime.datasetStream("kiosko_orders_100k.csv")) hash.update(piece);
  const code = `import hashlib
print(hashlib.md5(open("kiosko_orders_100k.csv", "rb").read()).hexdigest())`;
  assert.equal(await printed(code), `${hash.digest("hex")}\n`);
});

test("blocks spill to temporary files", async () => {
  assert.equal(await printed(SPILL, "spill"), scripts.SPILLED);
});

test("the build without threads spills too, and gives the same totals", async (t) => {
  const single = createNodeRuntime({ threads: 0 });
  t.after(() => single.close());
  const { stdout, stderr } = await single.run({ code: SPILL });
  assert.equal(stdout, scripts.SPILLED);
  assert.doesNotMatch(stderr, /Larder: /);
});

test("a flood is cut, comes in few pieces, and the script still ends", async () => {
  let pieces = 0;
  const code = "for i in range(200_000): print('ten chars')\nfinished = True";
  const { stdout, stderr } = await runtime.run({ code, onOutput: () => pieces++ });
  assert.equal(stdout.length, 1_000_000);
  assert.match(stderr, /first 1,000,000 characters/);
  assert.ok(pieces < 1000);
  assert.equal(await printed("print(finished)"), "True\n");
});

for (const [name, code] of Object.entries(ENDLESS)) {
  test(`Stop ends a ${name} and keeps the session`, async () => {
    await printed(`${SPARK}\nkept = 1`);
    const { stopped, stateLost } = await runAndStop(code, runtime);
    assert.deepEqual({ stopped, stateLost }, { stopped: true, stateLost: false });
    const next = "spark.catalog.clearCache()\nprint(kept, total(orders('100k')))";
    assert.equal(await printed(next), "1 265375\n");
  });
}

test("a script that swallows Stop loses its state, and the next one runs", async () => {
  const { generation } = runtime.status.value;
  const result = await runAndStop(SWALLOWS_STOP, runtime);
  assert.ok(result.stopped && result.stateLost);
  assert.equal(runtime.status.value.generation, generation + 1);
  assert.equal(await printed("print('kept' in globals())"), "False\n");
});

test("Stop and Restart while starting leave a runtime that works", async () => {
  runtime.restart();
  const waiting = [runtime.run({ code: "print(1)" }), runtime.run({ code: "print(2)" })];
  runtime.restart();
  for (const { stdout, stopped } of await Promise.all(waiting)) assert.ok(stopped && !stdout);
  assert.equal(await printed("print(3)"), "3\n");
});

test("a trap or an exit restarts the runtime", async () => {
  for (const code of ["import os\nos.abort()", "import os\nos._exit(0)"]) {
    const { error, stateLost } = await runtime.run({ code });
    assert.ok(stateLost, error);
    assert.equal(await printed("print('back')"), "back\n");
  }
});

test("starts from one snapshot draw different random numbers", async () => {
  const draw = () => runtime.restart().then(() => printed("import random\nprint(random.random())"));
  assert.notEqual(await draw(), await draw());
});

test("a refused memory maximum is tried lower, and then unshared", (t) => {
  const { Memory } = WebAssembly;
  let allows = ({ maximum }) => maximum <= 16384;
  WebAssembly.Memory = class extends Memory {
    constructor(limits) {
      if (!allows(limits)) throw new RangeError("out of memory");
      super(limits);
    }
  };
  t.after(() => Object.assign(WebAssembly, { Memory }));
  const granted = () => {
    const { maximumBytes, shared } = reserveMemory(4096, true);
    return [maximumBytes, shared];
  };
  assert.deepEqual(granted(), [2 ** 30, true]);
  allows = ({ shared }) => !shared;
  assert.deepEqual(granted(), [2 ** 32, false]);
  allows = () => false;
  assert.throws(granted, /no memory to spare/);
});
