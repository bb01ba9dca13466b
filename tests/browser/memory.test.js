// What the engine holds in Chromium, on the full file.

import assert from "node:assert/strict";
import { test } from "node:test";
import { SPARK, temporaryFolder } from "../js/support/runs.js";
import * as sites from "./support/bare-site.js";
import { launchChromiumProfile } from "./support/browsers.js";

const MB = 1e6;
const POOL_AT_15_PERCENT = 113_875_353;
const LARGEST_BLOCK = 37 * MB;

const start = (fraction) => `
${SPARK.replace("getOrCreate()", `config("spark.memory.fraction", "${fraction}").getOrCreate()`)}
import json, _larder_host
def memory(): return json.loads(_larder_host.command('{"op": "memory"}', b"", None)[0])
def report(*values): print(json.dumps(values))
sales = spark.read.csv("kiosko_orders_at_scale.csv", header=True, schema=SCHEMA.replace("ts string", "ts timestamp"))
sales = sales.withColumn("revenue", F.col("quantity") * F.col("unit_price"))`;

test("memory", async (t) => {
  const folder = await temporaryFolder(t);
  await sites.writeBareSite(folder);
  const { url } = await sites.serve(t, folder);
  const browser = await launchChromiumProfile();
  t.after(() => browser.close());

  async function open(t, fraction) {
    const tab = await sites.openRuntime(t, browser, url, "page");
    const run = async (code) => {
      const { stdout, error } = await sites.run(tab, code);
      assert.equal(error, null);
      return stdout && JSON.parse(stdout);
    };
    await run(start(fraction));
    return { tab, run, threads: (await sites.capabilities(tab)).threads };
  }

  await t.test(
    "a scan stays under 100 MB, and a small pool spills the rest of a cache",
    async (t) => {
      const { tab, run, threads } = await open(t, 0.15);
      const [scanned, afterScan] = await run("report(total(sales), memory())");
      assert.equal(scanned, 26537500);
      assert.ok(afterScan.peak < 100 * MB, `the scan took ${afterScan.peak} bytes`);

      const [first, second, blocks, inMemory, onDisk, { heap }] = await run(`
sales.cache()
totals = total(sales), total(sales)
rdd, = stored()
report(*totals, rdd.numCachedPartitions(), rdd.memSize(), rdd.diskSize(), memory())`);
      assert.deepEqual([first, second, blocks], [26537500, 26537500, 12]);
      assert.ok(inMemory <= POOL_AT_15_PERCENT && onDisk > 50 * MB, `${inMemory} and ${onDisk}`);
      assert.ok(
        heap <= POOL_AT_15_PERCENT + threads * LARGEST_BLOCK + 64 * MB,
        `a heap of ${heap}`,
      );
      const { usageDetails } = await tab.evaluate(() => navigator.storage.estimate());
      assert.ok(usageDetails.indexedDB > 0);
      t.diagnostic(`scan: ${afterScan.peak} bytes; heap with the cache: ${heap}`);
    },
  );

  await t.test(
    "twenty rounds of cache and unpersist leave nothing, and a level heap",
    async (t) => {
      const { run } = await open(t, 0.03);
      const rounds = await run(`
rounds = []
for _ in range(20):
    frame = orders("1m").cache()
    assert total(frame) == 2653750 and stored()[0].diskSize() > 0
    frame.unpersist()
    rounds.append(memory() | {"retained": len(stored())})
report(*rounds)`);
      const [early, last] = [rounds[4], rounds.at(-1)];
      assert.ok(rounds.every(({ retained }) => retained === 0));
      assert.ok(last.live - early.live < MB, `${early.live} then ${last.live} bytes live`);
      assert.ok(last.heap - early.heap <= 17 * MB, `a heap of ${early.heap}, then ${last.heap}`);
    },
  );

  await t.test("a sort and a join of the full file work, and what cannot is refused", async (t) => {
    const { tab, run } = await open(t, 0.6);
    for (const [code, condition] of [
      ["sales.collect()", "LARDER_LIMIT"],
      ["sales.repartition(10 ** 6).count()", "LARDER_LIMIT"],
      [
        'spark.range(10 ** 9).select(F.expr("repeat(string(id), 200)")).repartition(2).tail(1)',
        "LARDER_OUT_OF_MEMORY",
      ],
    ]) {
      assert.match((await sites.run(tab, code)).error, new RegExp(condition));
    }
    const answers = await run(`report(
    sales.orderBy("order_ts", "order_id").tail(1)[0].order_id,
    sales.join(sales.select("order_id", F.col("quantity").alias("n")), "order_id").agg(F.sum("n")).first()[0])`);
    assert.deepEqual(answers, ["F249999-ORD-1040", 26_000_000]);
  });
});
