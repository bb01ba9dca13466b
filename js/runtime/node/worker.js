// The worker's entry point under Node.

import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { totalmem } from "node:os";
import { dirname, join } from "node:path";
import { Worker, workerData } from "node:worker_threads";
import { loadPyodide, version } from "pyodide";
import { serveClient } from "../worker.js";
import { BUILT_FILES } from "./built-files.js";
import { fileStore } from "./file-store.js";
import { snapshotStore } from "./snapshots.js";

const require = createRequire(import.meta.url);
const { port, stopFlag, threads, outputLimit, folder, spillFolder } = workerData;

/** Python keeps its own of these. */
const PYTHON_FOLDERS = ["dev", "lib", "proc"];

/** @param {import("pyodide").PyodideAPI} pyodide */
function mountMachine(pyodide) {
  /** @param {string} path @param {string} root */
  const mount = (path, root) => {
    pyodide.FS.mkdirTree(path);
    pyodide.FS.mount(/** @type {any} */ (pyodide.FS).filesystems.NODEFS, { root }, path);
  };
  const names = process.platform === "win32" ? [] : readdirSync("/");
  const mounted = names
    .filter((name) => !PYTHON_FOLDERS.includes(name))
    .filter((name) => statSync(`/${name}`, { throwIfNoEntry: false })?.isDirectory());
  for (const name of mounted) mount(`/${name}`, `/${name}`);
  if (mounted.includes(folder.split("/")[1])) return folder;
  mount("/cwd", folder);
  return "/cwd";
}

const pythonArchive = join(BUILT_FILES, "python.zip");
const snapshotFormat = new URL("../snapshot.js", import.meta.url);
const build = createHash("sha1")
  .update(version)
  .update(readFileSync(pythonArchive))
  .update(readFileSync(snapshotFormat))
  .digest("hex");

serveClient(port, {
  threads,
  outputLimit,
  stopFlag,
  memoryMiB: Math.min(4096, Math.floor(totalmem() / 2 ** 21)),
  mountFolder: folder && mountMachine,
  ...snapshotStore(build),

  async engineCode(engineBuild) {
    const script = join(BUILT_FILES, `engine-${engineBuild}.cjs`);
    const wasm = readFileSync(join(BUILT_FILES, `engine-${engineBuild}.wasm`));
    return { create: require(script), script, module: await WebAssembly.compile(wasm) };
  },

  async pythonCode() {
    const indexURL = dirname(require.resolve("pyodide/package.json"));
    const { default: createModule } = require(join(indexURL, "pyodide.asm.mjs"));
    const lockInfo = require("pyodide/pyodide-lock.json").info;
    return { loadPyodide, createModule, lockInfo, options: { indexURL, stdLibURL: pythonArchive } };
  },

  openStorage: async () => spillFolder !== undefined,
  chunkStore: () => fileStore(spillFolder),

  async startDiskWorker(mailbox) {
    const script = new URL("disk-worker.js", import.meta.url);
    new Worker(script, { workerData: { mailbox, spillFolder } });
  },
});
