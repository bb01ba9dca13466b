import assert from "node:assert/strict";
import { test } from "node:test";
import { choose, controlsIn, ROWS } from "../../js/state/controls.js";
import { size } from "../../js/state/format.js";
import { prerequisitesOf } from "../../js/state/prerequisites.js";
import { withoutCaching, withoutMaster } from "../../js/state/rewrite.js";

for (const [before, after] of [
  ["df.cache()\nx = 1", "\nx = 1"],
  ["df = read().cache()", "df = read()"],
  ["df.cache().count()", "df.count()"],
  ["if x:\n    df.persist(StorageLevel(False, True, False, True))", "if x:\n    pass"],
  ["df = (read()\n    .cache()\n    .limit(1))", "df = (read()\n\n    .limit(1))"],
  ["df = read() \\\n    .cache() \\\n    .limit(1)", "df = read() \\\n \\\n    .limit(1)"],
  ['spark.catalog.cacheTable("v")\nspark.sql("cache lazy table v")', "\n"],
  ['spark.sql("CACHE TABLE v AS SELECT 1")', 'spark.sql("CACHE TABLE v AS SELECT 1")'],
  [
    'print("df.cache()")  # df.cache()\ndf.unpersist()',
    'print("df.cache()")  # df.cache()\ndf.unpersist()',
  ],
]) {
  test(`taking the caches out of ${JSON.stringify(before)}`, () =>
    assert.equal(withoutCaching(before), after));
}

test("an exported script leaves the master to spark-submit", () => {
  assert.equal(withoutMaster('builder.master("local[*]").getOrCreate()'), "builder.getOrCreate()");
});

test("a control edits its text, and is not offered when the text has two values", () => {
  const code = 'read("kiosko_orders_1m.csv").persist(StorageLevel.DISK_ONLY)';
  assert.deepEqual(
    controlsIn(code).map(({ value }) => value),
    ["kiosko_orders_1m.csv", "DISK_ONLY"],
  );
  assert.match(choose(code, ROWS, "kiosko_orders_100k.csv"), /^read\("kiosko_orders_100k.csv"\)/);
  assert.deepEqual(controlsIn("StorageLevel.DISK_ONLY, StorageLevel.MEMORY_ONLY"), []);
});

test("sizes keep three digits", () => {
  assert.deepEqual([0, 999, 1000, 999_999, 602_074_847, 1_806_224_541].map(size), [
    "0 B",
    "999 B",
    "1 kB",
    "1 MB",
    "602 MB",
    "1.81 GB",
  ]);
});

test("prerequisites run once each, set-up first, and a circle is refused", () => {
  const cell = (id, needs, kind = "cell", session = "default") => ({ id, needs, kind, session });
  const page = [
    cell("a", []),
    cell("b", ["a"]),
    cell("c", ["b", "a"]),
    cell("s", [], "setup"),
    cell("t", [], "setup", "other"),
  ];
  assert.deepEqual(
    prerequisitesOf(page[2], page).map(({ id }) => id),
    ["s", "a", "b"],
  );
  page[0].needs.push("c");
  assert.throws(() => prerequisitesOf(page[2], page), /needs itself/);
});
