// What is timed. Both engines run the same SQL over `t`, which is the file (with a `revenue` column
// where it has orders) or, for `cached`, each engine's stored copy of it. `target` is the ratio to
// DuckDB-Wasm that the project aims for.

const TOTAL = "SELECT round(sum(revenue), 2) FROM t";
const BY_STORE = "SELECT store_id, round(sum(revenue), 2) FROM t GROUP BY store_id";
const BY_PRODUCT = "SELECT product_id, round(sum(revenue), 2) FROM t GROUP BY product_id";
const ONE_OFF = `${TOTAL} WHERE store_id = 'S02' AND order_ts < '2026-08-04'`;

const lessons = [
  { name: "Scan: total", sql: TOTAL, target: 8, spark: true },
  { name: "Scan: by store", sql: BY_STORE, target: 8, spark: true },
  { name: "Scan: one-off report", sql: ONE_OFF, target: 8, spark: true },
  { name: "Build the cache", builds: "MEMORY_AND_DISK_DESER", target: 8, spark: true },
  { name: "Cached: total", sql: TOTAL, cached: "MEMORY_AND_DISK_DESER", target: 2 },
  { name: "Cached: by store", sql: BY_STORE, cached: "MEMORY_AND_DISK_DESER", target: 2 },
  { name: "Cached: by product", sql: BY_PRODUCT, cached: "MEMORY_AND_DISK_DESER", target: 2 },
  { name: "Build a `DISK_ONLY` cache", builds: "DISK_ONLY" },
  {
    name: "`DISK_ONLY`: total (against a CSV scan)",
    sql: TOTAL,
    cached: "DISK_ONLY",
    peerScans: true,
    target: 2,
  },
].map((workload) => ({ group: "lessons", file: "kiosko", ...workload }));

const queries = {
  "String filter":
    "SELECT count(*), sum(quantity) FROM t WHERE order_id LIKE '%-ORD-12%' AND store_id <> 'S03'",
  "Timestamp filter":
    "SELECT count(*), sum(revenue) FROM t WHERE order_ts >= '2026-03-01' AND order_ts < '2026-03-15'",
  "By month and store":
    "SELECT month(order_ts), store_id, sum(revenue), avg(quantity), max(unit_price) FROM t GROUP BY 1, 2",
  "1 million groups": `SELECT count(*), max(n), sum(r) FROM
    (SELECT franchise_id, quantity % 4, count(*) n, sum(revenue) r FROM t GROUP BY 1, 2)`,
  "Distinct count": "SELECT store_id, count(DISTINCT franchise_id) FROM t GROUP BY 1",
  "Top 10": "SELECT order_id, revenue FROM t ORDER BY revenue DESC, order_id LIMIT 10",
  "Broadcast join": `SELECT s.name, sum(revenue) FROM t JOIN
    (VALUES ('S01', 'a'), ('S02', 'b'), ('S07', 'b'), ('S11', 'c')) s(id, name) ON store_id = s.id GROUP BY 1`,
  "Sort-merge join": `SELECT /*+ MERGE(a) */ count(*), sum(a.revenue - b.unit_price) FROM t a JOIN t b
    ON a.franchise_id = b.franchise_id WHERE a.quantity < 7 AND b.product_id < 'P008'`,
  "Window: rank": `SELECT count(*), sum(revenue) FROM (SELECT revenue,
    rank() OVER (PARTITION BY franchise_id ORDER BY order_ts) r FROM t) WHERE r % 2 = 1`,
  "Window: running total": `SELECT sum(running) FROM
    (SELECT sum(quantity) OVER (PARTITION BY product_id ORDER BY order_ts) running FROM t)`,
  "CASE and HAVING": `SELECT product_id, sum(CASE WHEN quantity > 6 THEN revenue ELSE 0 END) FROM t
    WHERE unit_price BETWEEN 1 AND 40 GROUP BY 1 HAVING count(*) > 100`,
};

// These are timed over the cache alone, where reading the file hides nothing.
const cachedQueries = {
  "1 million string groups":
    "SELECT count(*), max(n) FROM (SELECT substr(order_id, 1, 7), count(*) n FROM t GROUP BY 1)",
  "Distinct strings": "SELECT count(DISTINCT order_id) FROM t",
  "By day":
    "SELECT count(*), max(r) FROM (SELECT CAST(order_ts AS DATE), sum(revenue) r FROM t GROUP BY 1)",
  Rollup:
    "SELECT count(*), max(r) FROM (SELECT sum(revenue) r FROM t GROUP BY ROLLUP(store_id, product_id))",
  "Deviation and correlation":
    "SELECT store_id, stddev(revenue), corr(quantity, revenue) FROM t GROUP BY 1",
  Median: "SELECT store_id, median(revenue) FROM t GROUP BY 1",
  "Decimal sum": `SELECT store_id, CAST(sum(CAST(unit_price AS DECIMAL(10, 2)) * quantity) AS DOUBLE)
    FROM t GROUP BY 1`,
  "String functions": "SELECT max(concat(lower(order_id), '-', store_id)) FROM t",
  "Regular expression":
    "SELECT count(*) FROM t WHERE regexp_extract(order_id, 'ORD-([0-9]+)', 1) = '77'",
  "Semi join":
    "SELECT count(*) FROM t WHERE franchise_id IN (SELECT franchise_id FROM t WHERE revenue > 590)",
};

const SORTED = "SELECT order_ts, order_id FROM t ORDER BY order_ts, order_id";
const sort = {
  name: "Full sort",
  sql: `${SORTED} OFFSET 9999997`,
  python: `spark.sql("${SORTED}").write.format("noop").mode("overwrite").save()`,
  check: `spark.sql("${SORTED}").tail(3)`,
};

const listed = (table) => Object.entries(table).map(([name, sql]) => ({ name, sql }));
const general = [...listed(queries), sort];
const others = [
  ...general,
  ...[...general, ...listed(cachedQueries)].map((query) => ({
    ...query,
    name: `${query.name}, cached`,
    cached: "MEMORY_AND_DISK_DESER",
  })),
].map((workload) => ({ group: "queries", file: "random", target: 2, ...workload }));

const files = [
  { name: "Own file: total", file: "own", sql: TOTAL, target: 5 },
  { name: "Random values: total", file: "random", sql: TOTAL, target: 5 },
  {
    name: "Random values: build the cache",
    file: "random",
    builds: "MEMORY_AND_DISK_DESER",
    target: 5,
  },
  { name: "Every field quoted", file: "quoted", sql: BY_STORE },
  { name: "Many nulls", file: "nulls", sql: BY_STORE },
  { name: "100 columns", file: "wide", sql: "SELECT sum(c0), max(c50), min(c99) FROM t" },
  {
    name: "Long text",
    file: "text",
    sql: "SELECT count(*), max(id) FROM t WHERE body LIKE '%abc%'",
  },
  {
    name: "Doubled quotes and line breaks",
    file: "spreadsheet",
    sql: "SELECT sum(id), max(body) FROM t",
  },
  { name: "A date format", file: "dates", sql: "SELECT year(day), sum(id) FROM t GROUP BY 1" },
  {
    name: "Random doubles",
    file: "doubles",
    sql: "SELECT sum(c0), sum(c1), min(c2), max(c3) FROM t",
  },
  {
    name: "`inferSchema`, then total",
    file: "quoted",
    infers: true,
    sql: "SELECT sum(quantity) FROM t",
  },
].map((workload) => ({ group: "files", target: 2, ...workload }));

export const WORKLOADS = [...lessons, ...others, ...files];
