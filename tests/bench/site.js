// Writes the folder that the benchmark's pages are served from.

import { copyFile, mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";
import { writeRuntime } from "../../js/hosting/site-files.js";

export const local = (path) => join(import.meta.dirname, path);

export const FOLDER = local("../../build/bench");

const PEERS = {
  duckdb: [
    "node_modules/@duckdb/duckdb-wasm/dist",
    "duckdb-coi.wasm duckdb-browser-coi.worker.js duckdb-browser-coi.pthread.worker.js duckdb-eh.wasm duckdb-browser-eh.worker.js",
  ],
  pyodide: [
    "../../node_modules/pyodide",
    "pyodide.mjs pyodide.asm.mjs pyodide.asm.wasm python_stdlib.zip pyodide-lock.json",
  ],
};

/** Returns the runtime's folder within it. */
export async function writeSite() {
  await rm(join(FOLDER, "runtime"), { recursive: true, force: true });
  await mkdir(join(FOLDER, "data"), { recursive: true });
  for (const [peer, [source, names]] of Object.entries(PEERS)) {
    await mkdir(join(FOLDER, peer), { recursive: true });
    for (const name of names.split(" "))
      await copyFile(join(local(source), name), join(FOLDER, peer, name));
  }
  await build({
    entryPoints: [local("page.js")],
    bundle: true,
    format: "esm",
    outdir: FOLDER,
    logLevel: "error",
  });
  await writeFile(
    join(FOLDER, "index.html"),
    '<!doctype html><title>Benchmark</title><script type="module" src="page.js"></script>',
  );
  return writeRuntime(FOLDER);
}
