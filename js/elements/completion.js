// Completes the PySpark API after a dot, and column and file names inside a string.

import { syntaxTree } from "@codemirror/language";
import products from "../../datasets/kiosko_products.csv";
import stores from "../../datasets/kiosko_stores.csv";
import week from "../../datasets/kiosko_week.csv";
import { ROWS } from "../state/controls.js";

/** @import { CompletionSource } from "@codemirror/autocomplete" */

/** @type {Map<string, string[]>} */
const API = new Map(Object.entries(JSON.parse(PYSPARK_NAMES)));
const TABLES = {
  "kiosko_week.csv": week,
  "kiosko_stores.csv": stores,
  "kiosko_products.csv": products,
};
const NAMED_COLUMN =
  /(?:withColumn|alias|col)\(\s*["'](\w+)["']|(\w+) (?:STRING|INT|BIGINT|DOUBLE|DATE|TIMESTAMP|BOOLEAN)\b/g;

/** @type {Map<string, string[]>} The columns of each file that a script might read. */
export const fileColumns = new Map(
  Object.entries(TABLES).map(([name, text]) => [name, text.split("\n")[0].trim().split(",")]),
);
for (const name of Object.keys(ROWS.choices))
  fileColumns.set(name, ["franchise_id", ...(fileColumns.get("kiosko_week.csv") ?? [])]);

/** @param {string} code */
function stringsFor(code) {
  const fromFiles = [...fileColumns].flatMap(([file, columns]) =>
    code.includes(file) ? columns : [],
  );
  const fromCode = [...code.matchAll(NAMED_COLUMN)].map(([, made, declared]) => made ?? declared);
  const columns = [...new Set([...fromFiles, ...fromCode])].map((label) => ({
    label,
    detail: "column",
    boost: 1,
  }));
  return [...columns, ...fileColumns.keys().map((label) => ({ label, detail: "file" }))];
}

/** @param {() => string} pageCode @returns {CompletionSource} */
export const completeSpark = (pageCode) => (context) => {
  const { name } = syntaxTree(context.state).resolveInner(context.pos, -1);
  if (name === "Comment") return null;
  if (name.endsWith("String")) {
    const word = context.matchBefore(/["']\w*/);
    if (!word || (word.text.length === 1 && !context.explicit)) return null;
    const options = stringsFor(`${context.state.doc}\n${pageCode()}`).filter(
      ({ label }) => label !== word.text.slice(1),
    );
    return { from: word.from + 1, options };
  }
  const member = context.matchBefore(/(\b[A-Za-z_]\w*|[)\]])\.\w*/);
  if (!member) return null;
  const [owner, typed] = member.text.split(".");
  const names = API.get(owner === "functions" ? "F" : owner) ?? API.get("") ?? [];
  return {
    from: context.pos - typed.length,
    options: names.map((label) => ({ label })),
    validFor: /^\w*$/,
  };
};
