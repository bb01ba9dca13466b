// `larder dataset`: writes the built-in Kiosko files to disk, for real Spark or any other tool.

import { existsSync } from "node:fs";
import { mkdir, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createNodeRuntime } from "../client/node.js";

const LESSON_FILES = ["week", "stores", "products", "orders_100k", "orders_1m", "orders_at_scale"];

/**
 * @param {string} path Appears only once it is complete.
 * @param {ReadableStream<Uint8Array>} bytes
 */
async function writeWhole(path, bytes) {
  const partial = `${path}.${process.pid}.partial`;
  try {
    await writeFile(partial, bytes);
    await rename(partial, path);
  } finally {
    await rm(partial, { force: true });
  }
}

/**
 * @param {string | undefined} only
 * @param {string} folder
 */
export async function writeDatasets(only, folder) {
  const names = only ? [only] : LESSON_FILES.map((name) => `kiosko_${name}.csv`);
  const runtime = createNodeRuntime({ threads: 0 });
  try {
    await mkdir(folder, { recursive: true });
    for (const name of names) {
      const path = join(folder, name);
      const kept = existsSync(path);
      if (!kept) await writeWhole(path, runtime.datasetStream(name));
      console.log(kept ? `${path} is already there` : `Wrote ${path}`);
    }
  } finally {
    runtime.close();
  }
  return 0;
}
