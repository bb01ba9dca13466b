import assert from "node:assert/strict";
import { after, test } from "node:test";
import { createNodeRuntime } from "../../js/client/node.js";
import { audit } from "../../js/state/audit.js";
import { factsOf } from "../../js/state/facts.js";
import { sum } from "../../js/state/format.js";
import { grade } from "../../js/state/grader.js";
import { withoutCaching } from "../../js/state/rewrite.js";
import { Session } from "../../js/state/session.js";

const runtime = createNodeRuntime();
after(() => runtime.close());

const setUp = (fraction) => ({
  name: "start.py",
  code: `
from pyspark import StorageLevel
from pyspark.sql import SparkSession, functions as F
spark = SparkSession.builder.config("spark.memory.fraction", "${fraction}").getOrCreate()
def read(name="kiosko_orders_100k.csv"):
    return spark.read.csv(name, header=True, schema="id STRING, franchise INT, store STRING, product STRING, quantity INT")
`,
});

function run(lines, { fraction = 0.6, judge = (result) => result } = {}) {
  const script = { name: "cell.py", code: lines.join("\n") };
  return Session.borrow(runtime, async (session) =>
    judge(await session.run({ script, before: [setUp(fraction)] }), session),
  );
}

async function verdicts(lines, options) {
  const { error, trace } = await run(lines, options);
  assert.equal(error, null);
  return audit(trace).map(({ place, verdict }) => `${place.line}: ${verdict}`);
}

const SCRIPTS = {
  "peeks at a cached aggregate": [
    "df = read().groupBy('store').count().cache()",
    "df.show()",
    "df.show()",
  ],
  "three reports": [
    "df = read().cache()",
    "df.count()",
    "df.groupBy('store').count().collect()",
    "df.agg(F.sum('quantity')).first()",
  ],
  "a single use": ["read().filter('quantity > 1').cache().count()"],
  "a cache built on a cache": [
    "df = read().cache()",
    "big = df.filter('quantity > 1').cache()",
    "big.count()",
    "big.count()",
    "df.count()",
  ],
  "a cache released and filled again": [
    "df = read().cache()",
    "df.count()",
    "df.unpersist()",
    "df.cache()",
    "df.count()",
    "df.count()",
  ],
  "a cache on disk": ["df = read().persist(StorageLevel.DISK_ONLY)", "df.count()", "df.count()"],
  "a union with itself": ["df = read().cache()", "df.union(df).count()"],
  "a cache that only partly fits": [
    "df = read('kiosko_orders_1m.csv').persist(StorageLevel(False, True, False, True))",
    "df.count()",
    "df.count()",
  ],
};

for (const [name, lines] of Object.entries(SCRIPTS)) {
  test(`the audit's saving for ${name} is what running it both ways shows`, async () => {
    const cached = factsOf(await run(lines, { fraction: 0.02 }));
    const plain = factsOf(await run([withoutCaching(lines.join("\n"))]));
    assert.ok(cached.caches.length > 0 && plain.caches.length === 0 && plain.source_bytes > 0);
    assert.equal(
      sum(cached.caches, (cache) => cache.saved_bytes),
      plain.source_bytes - cached.source_bytes,
    );
  });
}

test("a peek is not credited with whole partitions, and a cached aggregate used once saves nothing", async () => {
  const lines = ["df = read().cache()", "df.show()", "df.count()", "df.first()", "df.count()"];
  const cached = factsOf(await run(lines));
  const plain = factsOf(await run([withoutCaching(lines.join("\n"))]));
  const twoReadBuffers = 2 * 65_536;
  assert.equal(
    cached.caches[0].saved_bytes,
    plain.source_bytes - cached.source_bytes - twoReadBuffers,
  );
  assert.deepEqual(await verdicts(["read().groupBy('store').count().cache().collect()"]), [
    "1: Never reused",
  ]);
});

test("a cache that is only peeked at is not praised", async () => {
  assert.deepEqual(await verdicts(["df = read().cache()", "df.count()", "df.show()"]), [
    "1: Only peeked at",
  ]);
});

test("a warm-up with show is pointed out, and praised only once the cache has paid", async () => {
  const lines = ["df = read().cache()", "df.show()", "df.count()"];
  assert.deepEqual(await verdicts(lines), ["1: Only partly warmed"]);
  const [{ tone, notes }] = audit((await run([...lines, "df.count()"])).trace);
  assert.equal(tone, "good");
  assert.match(notes.join(" "), /stopped early and stored 1 of its 2 partitions/);
});

test("each cache gets a verdict on its own line", async () => {
  const lines = [
    "a = read().cache()",
    "b = a.limit(1).cache()",
    "c = a.select('store').cache()",
    "a.count()",
    "c.count()",
  ];
  assert.deepEqual(await verdicts(lines), [
    "1: Saved 5.88 MB",
    "2: Never filled",
    "3: Never reused",
  ]);
});

test("the last frame that several actions share is pointed at, and a peek does not count", async () => {
  const frames = ["df = read()", "big = df.filter('quantity > 1')"];
  assert.deepEqual(
    await verdicts([...frames, "big.count()", "big.groupBy('store').count().collect()"]),
    ["2: Computed twice"],
  );
  assert.deepEqual(await verdicts([...frames, "big.show()", "big.count()"]), []);
});

test("running a cell again is not recomputation, and repeats no verdict", async () => {
  const lines = ["read().count()", "df = read().limit(9).cache()", "df.count()", "df.unpersist()"];
  const again = (result, session) => session.run({ script: result.script });
  assert.deepEqual(await verdicts(lines, { judge: again }), ["2: Never reused"]);
});

test("a cache that outlives its file, and one that does not fit, are called out", async () => {
  const write = (rows) => `with open('mine.csv', 'w') as file: file.write('id\\n' * ${rows})`;
  assert.deepEqual(
    await verdicts([
      write(2),
      "df = read('mine.csv').cache()",
      "df.count()",
      write(5),
      "df.count()",
    ]),
    ["2: Served old rows"],
  );
  assert.deepEqual(await verdicts(SCRIPTS["a cache that only partly fits"], { fraction: 0.02 }), [
    "1: Did not stay cached",
  ]);
});

test("the counters tell unread columns, a partial fill and a release apart from spark.stop()", async () => {
  const facts = factsOf(
    await run(["df = read().cache()", "df.select('store', 'id').show(1)", "spark.stop()"]),
  );
  const [cache] = facts.caches;
  assert.deepEqual(cache.unread_columns, ["franchise", "product", "quantity"]);
  assert.deepEqual([cache.stored_partitions, cache.partitions, cache.released], [1, 2, false]);
  assert.equal(facts.retained_bytes, cache.peak_bytes);
  assert.equal(
    factsOf(await run(["df = read().cache()", "df.count()", "df.unpersist()", "spark.stop()"]))
      .retained_bytes,
    0,
  );
});

test("a check sees the learner's variables and the run's counters, and nothing printed passes it", async () => {
  const check = `assert rows == 100000, f"Got {rows}."\nassert run.source_bytes > 0, "Read the file."`;
  const attempt = (line) =>
    run([line], { judge: (result, session) => grade(session, result, check) });
  assert.equal((await attempt("rows = read().count()")).passed, true);
  assert.equal((await attempt("rows = 3; print('null')")).feedback, "Got 3.");
  assert.equal((await attempt("rows = 100000")).feedback, "Read the file.");
  assert.match((await attempt("pass")).feedback, /variable named rows/);
  assert.equal((await attempt("rows = 1 / 0")).passed, false);
});
