// The runtime under Node.

import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { messageOf } from "../protocol/channel.js";
import { requireBuiltFiles } from "../runtime/node/built-files.js";
import { createSpillFolder, removeFolder } from "../runtime/node/file-store.js";
import { MAX_THREADS, OUTPUT_LIMIT } from "../runtime/platform.js";
import { Runtime } from "./runtime.js";

/**
 * The runtime keeps the process alive until it is closed.
 * @param {object} [options]
 * @param {string} [options.folder] The absolute path of a folder to work in, which opens the
 *   machine's files to scripts. Without it, each session has a folder in memory, as in a browser.
 * @param {number} [options.threads] 0 picks the build without threads.
 * @param {number} [options.outputLimit]
 */
export function createNodeRuntime({
  folder,
  threads = Math.min(availableParallelism(), MAX_THREADS),
  outputLimit = OUTPUT_LIMIT,
} = {}) {
  requireBuiltFiles();
  return new Runtime((port, listener) => {
    const stopFlag = new Int32Array(new SharedArrayBuffer(4));
    const spillFolder = createSpillFolder();
    const removeSpill = () => spillFolder && removeFolder(spillFolder);
    process.on("exit", removeSpill);

    const worker = new Worker(new URL("../runtime/node/worker.js", import.meta.url), {
      workerData: { port, stopFlag, threads, outputLimit, folder, spillFolder },
      transferList: [/** @type {any} */ (port)],
      resourceLimits: { stackSizeMb: 16 },
      execArgv: [],
      // Pyodide logs its faults at length, and the client already reports them.
      stderr: true,
    });
    worker.on("error", (error) => listener.failure(messageOf(error)));
    worker.on("exit", () => {
      process.off("exit", removeSpill);
      removeSpill();
      listener.failure("Python has exited.");
    });
    return {
      interrupt(run) {
        Atomics.store(stopFlag, 0, run);
        Atomics.notify(stopFlag, 0);
      },
      terminate: () => worker.terminate(),
    };
  });
}
