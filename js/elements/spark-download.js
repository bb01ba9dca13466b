// "Run on real Spark": a zip of the scripts, the generator of their data, and the commands to run.

import { strToU8, zipSync } from "fflate";
import products from "../../datasets/kiosko_products.csv";
import stores from "../../datasets/kiosko_stores.csv";
import week from "../../datasets/kiosko_week.csv";
import generator from "../../datasets/make_data.py";
import { sparkProject } from "../state/snippets.js";
import { download } from "./transfer.js";

/** @param {import("../state/snippets.js").Whole[]} scripts @param {string[]} ownFiles */
export function downloadForSpark(scripts, ownFiles) {
  const files = {
    ...sparkProject(scripts, ownFiles),
    "make_data.py": generator,
    "kiosko_week.csv": week,
    "kiosko_stores.csv": stores,
    "kiosko_products.csv": products,
  };
  const entries = Object.entries(files).map(([name, text]) => [
    `larder-spark/${name}`,
    strToU8(text),
  ]);
  download("larder-spark.zip", new Blob([zipSync(Object.fromEntries(entries))]));
}
