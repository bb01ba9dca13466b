// Starts the worker from this document: the page, or the sandbox.

import { canShareMemory } from "../protocol/shared-memory.js";

/**
 * @typedef {object} SpawnRequest
 * @property {string} script
 * @property {import("./assets.js").Assets} assets
 * @property {MessagePort[]} ports For the client, the supplier and storage.
 * @property {(reason: string) => void} onFailure
 */

/** @param {string} script */
export const urlOfScript = (script) =>
  URL.createObjectURL(new Blob([script], { type: "text/javascript" }));

/**
 * @param {Omit<SpawnRequest, "assets">} request
 * @param {string} [url] The script's.
 * @returns {import("./runtime.js").WorkerHandle}
 */
export function spawnWorker({ script, ports, onFailure }, url = urlOfScript(script)) {
  const shared = canShareMemory() && url.startsWith("blob:");
  const stopFlag = new Int32Array(new (shared ? SharedArrayBuffer : ArrayBuffer)(4));
  const worker = new Worker(url, { name: "larder" });
  worker.onerror = (event) => {
    event.preventDefault();
    onFailure(event.message ?? "the worker did not load.");
  };
  worker.postMessage(stopFlag, ports);
  return {
    interrupt(run) {
      Atomics.store(stopFlag, 0, run);
      Atomics.notify(stopFlag, 0);
    },
    terminate() {
      worker.terminate();
      URL.revokeObjectURL(url);
    },
  };
}
