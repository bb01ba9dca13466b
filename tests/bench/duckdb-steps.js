// A workload as DuckDB statements.

import { columnsOf } from "./files.js";

/** As pysparkSteps. DuckDB infers from every row, as Spark does. */
export function duckdbSteps(workload, file, previous) {
  const columns = columnsOf(file).map(([name, type]) => `'${name}': '${type}'`);
  const how = workload.infers ? "sample_size = -1" : `auto_detect = false, columns = {${columns}}`;
  const revenue = file.schema.includes("unit_price") ? ", quantity * unit_price AS revenue" : "";
  const options = [how, file.duckdbOptions].filter(Boolean);
  const read = `SELECT *${revenue} FROM read_csv('${file.name}', header = true, ${options})`;
  const clear = "DROP VIEW IF EXISTS t; DROP TABLE IF EXISTS stored";
  const build = `CREATE TABLE stored AS ${read}`;
  if (workload.builds) return { setup: "", reset: clear, step: build };
  if (workload.infers)
    return { setup: clear, reset: "", step: `WITH t AS (${read}) ${workload.sql}` };
  const stores = (some) => some?.cached && !some.peerScans;
  const setup = stores(workload)
    ? `${clear}; ${build}; CREATE VIEW t AS FROM stored`
    : `${clear}; CREATE VIEW t AS ${read}`;
  return {
    setup: stores(workload) && stores(previous) ? "" : setup,
    reset: "",
    step: workload.sql,
  };
}
