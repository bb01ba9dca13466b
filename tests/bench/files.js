// The CSV files that the benchmark reads, written once into build/bench/data.

import { execFileSync } from "node:child_process";
import { closeSync, existsSync, openSync, renameSync, writeSync } from "node:fs";
import { join } from "node:path";

const ORDERS =
  "order_id STRING, franchise_id INT, store_id STRING, product_id STRING, quantity INT, " +
  "unit_price DOUBLE, order_ts TIMESTAMP";

let state = 1;
function below(bound) {
  state ^= state << 13;
  state ^= state >>> 17;
  state ^= state << 5;
  return (state >>> 0) % bound;
}

const padded = (number, width) => String(number).padStart(width, "0");
const word = () =>
  below(36 ** 6)
    .toString(36)
    .slice(0, 2 + below(5));
const moment = () =>
  `2026-${padded(1 + below(12), 2)}-${padded(1 + below(28), 2)}T${padded(below(24), 2)}:${padded(below(60), 2)}:${padded(below(60), 2)}`;
const order = () => [
  `F${padded(below(1e6), 6)}-ORD-${below(1e4)}`,
  below(250_000),
  `S${padded(1 + below(20), 2)}`,
  `P${padded(1 + below(300), 3)}`,
  1 + below(12),
  below(5000) / 100,
  moment(),
];
const numbered = (count, type) =>
  Array.from({ length: count }, (_, i) => `c${i} ${type}`).join(", ");

/** `builtIn` files are read by Larder from its generator, and by the others from these bytes. */
export const FILES = {
  kiosko: { name: "kiosko_orders_at_scale.csv", schema: ORDERS, builtIn: true },
  own: { name: "kiosko_orders_at_scale.csv", addedAs: "own.csv", schema: ORDERS },
  random: { name: "random.csv", schema: ORDERS, rows: 10e6, row: order },
  quoted: {
    name: "quoted.csv",
    schema: ORDERS,
    rows: 2e6,
    row: () => order().map((field) => `"${field}"`),
  },
  nulls: {
    name: "nulls.csv",
    schema: ORDERS,
    rows: 5e6,
    row: () => order().map((field) => (below(10) < 6 ? "" : field)),
  },
  wide: {
    name: "wide.csv",
    schema: numbered(100, "INT"),
    rows: 300e3,
    row: () => Array.from({ length: 100 }, () => below(10_000)),
  },
  text: {
    name: "text.csv",
    schema: "id INT, body STRING",
    rows: 300e3,
    row: () => [below(1e6), `"${Array.from({ length: 40 + below(100) }, word).join(" ")}, etc."`],
  },
  spreadsheet: {
    name: "spreadsheet.csv",
    schema: "id INT, body STRING",
    rows: 2e6,
    row: () => [below(1e6), `"${word()} ${word()} ""${word()}""\n${word()}, ${word()} ${word()}"`],
    sparkOptions: `escape='"', multiLine=True`,
    duckdbOptions: `escape = '"'`,
  },
  dates: {
    name: "dates.csv",
    schema: "id INT, day DATE",
    rows: 5e6,
    row: () => [below(1e6), `${1 + below(28)}/${1 + below(12)}/${2000 + below(27)}`],
    sparkOptions: 'dateFormat="d/M/yyyy"',
    duckdbOptions: "dateformat = '%d/%m/%Y'",
  },
  doubles: {
    name: "doubles.csv",
    schema: numbered(4, "DOUBLE"),
    rows: 2e6,
    row: () => Array.from({ length: 4 }, () => (below(2 ** 31) / 2147483647) * 10 ** below(4)),
  },
};

export const columnsOf = (file) => file.schema.split(", ").map((column) => column.split(" "));

export function writeFile(folder, file) {
  const path = join(folder, file.name);
  if (existsSync(path)) return;
  if (!file.row) {
    const generator = join(import.meta.dirname, "../../datasets/make_data.py");
    execFileSync("python3", [generator, file.name], { cwd: folder });
    return;
  }
  state = 1;
  const out = openSync(`${path}.partial`, "w");
  writeSync(out, `${columnsOf(file).map(([name]) => name)}\n`);
  for (let done = 0; done < file.rows; done += 10_000) {
    writeSync(out, `${Array.from({ length: 10_000 }, file.row).join("\n")}\n`);
  }
  closeSync(out);
  renameSync(`${path}.partial`, path);
}
