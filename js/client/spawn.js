// Starts the worker from this document: the page, or the sandbox.

import { canShareMemory } from "../protocol/shared-memory.js";

/** @import { WorkerHandle } from "./runtime.js" */

/**
 * @typedef {object} SpawnRequest
 * @property {import("./assets.js").Assets} assets
 * @property {MessagePort[]} ports For the client, the supplier and storage.
 * @property {(reason: string) => void} onFailure
 */

/** @param {string} script */
export const urlOfScript = (script) =>
  URL.createObjectURL(new Blob([script], { type: "text/javascript" }));

/**
 * @param {string} url The worker's script.
 * @param {Omit<SpawnRequest, "assets">} request
 * @returns {Required<WorkerHandle>}
 */
export function spawnWorker(url, { ports, onFailure }) {
  const shared = canShareMemory() && !url.startsWith("data:");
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
    post: (message) => worker.postMessage(message),
    terminate: () => worker.terminate(),
  };
}

/**
 * The worker loads its scripts from the site itself, which lets the browser cache them compiled.
 * @param {SpawnRequest} request
 */
export function spawnInPage({ assets, ...request }) {
  // The longest steps of a start, begun before the worker is there to ask for them.
  assets.module(`engine-${canShareMemory() ? "threads" : "single"}.wasm`);
  assets.module("pyodide.wasm");
  return spawnWorker(assets.urlOf("worker.js").href, request);
}
