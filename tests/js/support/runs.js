// Scripts and small steps that the runtime's tests share, under Node and in browsers.

import { mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const SPARK = `
from pyspark import StorageLevel
from pyspark.sql import SparkSession, functions as F
spark = SparkSession.builder.getOrCreate()
SCHEMA = """order_id string, franchise_id int, store_id string, product_id string,
    quantity int, unit_price double, order_ts string"""
def orders(size): return spark.read.csv(f"kiosko_orders_{size}.csv", header=True, schema=SCHEMA)
def total(frame): return round(frame.agg(F.sum(F.col("quantity") * F.col("unit_price"))).first()[0])
def stored(): return list(spark.sparkContext._jsc.sc().getRDDStorageInfo())
`;

/** Prints the total twice, then whether any block is on disk. */
export const SPILL = `${SPARK}
frame = orders("100k").persist(StorageLevel.DISK_ONLY)
print(total(frame), total(frame), any(rdd.diskSize() > 0 for rdd in stored()))
`;
export const SPILLED = "265375 265375 True\n";
export const RECOMPUTED = "265375 265375 False\n";

/** Each prints once it is under way, and would not end for many minutes. */
export const ENDLESS = {
  loop: "print('go')\nwhile True: pass",
  sleep: "import time\nprint('go')\ntime.sleep(600)",
  flood: "while True: print('x' * 100)",
  query: `${SPARK}\nprint('go')\ntotal(orders("5000m"))`,
  spill: `${SPARK}\nprint('go')\ntotal(orders("1000m").persist(StorageLevel.DISK_ONLY))`,
  udf: `${SPARK}
def forever(x):
    print('go')
    while True: pass
spark.range(1).select(F.udf(forever)("id")).collect()`,
};

export const SWALLOWS_STOP = `
print('go')
while True:
    try:
        while True: pass
    except KeyboardInterrupt: pass`;

/** Runs `code`, and presses Stop soon after its first output. A page can evaluate this too. */
export function runAndStop(code, runtime = globalThis.runtime) {
  const stopper = new AbortController();
  const onOutput = () => setTimeout(() => stopper.abort(), 150);
  return runtime.run({ code, onOutput, signal: stopper.signal });
}

export async function temporaryFolder(t) {
  const { path, remove } = await mkdtempDisposable(join(tmpdir(), "larder-test-"));
  t.after(remove);
  return path;
}
