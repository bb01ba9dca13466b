// The benchmark's page. `start` opens one engine on one file, and `time` runs steps on it.

import * as duckdb from "@duckdb/duckdb-wasm";
import { createRuntime } from "../../js/client/browser.js";

const download = (name) => fetch(`data/${name}`);

async function startLarder({ assets, file, prelude, place }) {
  const runtime = createRuntime({ assets, place });
  window.runtime = runtime;
  const run = async (code) => {
    const { stdout, error } = await runtime.run({ code });
    if (error) throw new Error(error);
    return stdout ? JSON.parse(stdout) : null;
  };
  await run(prelude);
  if (file && !file.builtIn) {
    await runtime.addFile(file.addedAs ?? file.name, await (await download(file.name)).blob());
  }
  return run;
}

async function startDuckdb({ file }) {
  const bundle = crossOriginIsolated ? "coi" : "eh";
  const url = (name) => new URL(`duckdb/${name}`, location.href).href;
  const worker = new Worker(url(`duckdb-browser-${bundle}.worker.js`));
  const database = new duckdb.AsyncDuckDB(new duckdb.VoidLogger(), worker);
  const threadScript = crossOriginIsolated ? url("duckdb-browser-coi.pthread.worker.js") : null;
  await database.instantiate(url(`duckdb-${bundle}.wasm`), threadScript);
  const threads = crossOriginIsolated ? navigator.hardwareConcurrency : 1;
  await database.open({
    maximumThreads: threads,
    query: { castBigIntToDouble: true, castDecimalToDouble: true },
  });
  await database.registerFileBuffer(
    file.name,
    new Uint8Array(await (await download(file.name)).arrayBuffer()),
  );
  const connection = await database.connect();
  const run = async (sql) => {
    const table = await connection.query(sql);
    return Array.from({ length: table.numRows }, (_, row) =>
      table.schema.fields.map((_field, column) => table.getChildAt(column).get(row)),
    );
  };
  const [[inUse]] = await run("SELECT current_setting('threads')::INT");
  if (inUse !== threads) throw new Error(`DuckDB has ${inUse} threads, not ${threads}.`);
  return run;
}

let run;

window.start = async (engine, options) => {
  const started = performance.now();
  run = await (engine === "duckdb" ? startDuckdb : startLarder)(options);
  return performance.now() - started;
};

window.restart = async (code) => {
  const started = performance.now();
  window.runtime.restart();
  await run(code);
  return performance.now() - started;
};

/** The median of `repeats` runs, after one that warms up. */
window.time = async ({ setup, reset, step, check }, repeats) => {
  if (setup) await run(setup);
  const times = [];
  let answer;
  for (let i = 0; i <= repeats; i++) {
    if (reset) await run(reset);
    const started = performance.now();
    answer = await run(step);
    if (i > 0) times.push(performance.now() - started);
  }
  return {
    ms: times.sort((a, b) => a - b)[times.length >> 1],
    answer: check ? await run(check) : answer,
  };
};
