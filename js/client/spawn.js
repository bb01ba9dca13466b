// Starts the worker from this document: the page, or the sandbox.

/**
 * @typedef {object} SpawnRequest
 * @property {Blob} script
 * @property {MessagePort[]} ports For the client, the supplier and storage.
 * @property {(reason: string) => void} onFailure
 */

/**
 * @param {SpawnRequest} request
 * @returns {import("./runtime.js").WorkerHandle}
 */
export function spawnWorker({ script, ports, onFailure }) {
  const stopFlag = new Int32Array(new (crossOriginIsolated ? SharedArrayBuffer : ArrayBuffer)(4));
  const url = URL.createObjectURL(script);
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
