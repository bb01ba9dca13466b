// Launches a browser's worker, and supplies it with files, its snapshot and storage.

import { messageOf, openChannel } from "../protocol/channel.js";
import { Assets } from "./assets.js";
import { Snapshots } from "./snapshots.js";
import { urlOfScript } from "./spawn.js";

/** @import { Launcher, WorkerHandle } from "./runtime.js" */
/** @import { SpawnRequest } from "./spawn.js" */

/** @typedef {(request: SpawnRequest) => WorkerHandle | Promise<WorkerHandle>} Spawn */

/**
 * @param {string} script
 * @param {MessagePort} port
 * @returns {() => void} Ends it.
 */
function startStorageWorker(script, port) {
  const url = urlOfScript(script);
  const worker = new Worker(url, { name: "larder-storage" });
  worker.postMessage("serve", [port]);
  return () => {
    worker.postMessage("end");
    URL.revokeObjectURL(url);
  };
}

/** @param {Blob} file @param {boolean} asBytes */
const inForm = (file, asBytes) => (asBytes ? file.arrayBuffer() : file);

/**
 * @param {Assets} assets
 * @param {Snapshots} snapshots
 * @param {() => Promise<WorkerHandle | void>} worker
 */
function openSupplier(assets, snapshots, worker) {
  const { port1, port2 } = new MessageChannel();
  let open = true;
  /** @type {import("../protocol/types.js").SupplierApi} */
  const supplier = {
    asset: async (name, asBytes) => inForm(await assets.blob(name), asBytes),
    postModule: async (name) =>
      (await worker())?.post?.({ name, module: await assets.module(name) }),
    async loadSnapshot(asBytes) {
      const snapshot = await snapshots.load();
      return snapshot && inForm(snapshot, asBytes);
    },
    // Once scripts run, nothing that the worker sends can be trusted.
    saveSnapshot: (snapshot) => open && snapshots.save(snapshot),
    started() {
      open = false;
      setTimeout(channel.close);
    },
  };
  const channel = openChannel(port1, supplier);
  return port2;
}

/**
 * @param {URL} folder
 * @param {Spawn} spawn
 * @returns {Launcher}
 */
export function workerLauncher(folder, spawn) {
  const snapshots = new Snapshots(folder);
  const assets = new Assets(folder, async () => (await snapshots.load()) !== undefined);

  return (port, listener) => {
    assets.onProgress = listener.progress;
    const storage = new MessageChannel();
    const ports = [port, openSupplier(assets, snapshots, () => launched), storage.port2];
    /** @param {unknown} error */
    const fail = (error) => listener.failure(messageOf(error));
    /** @type {Promise<WorkerHandle | void>} */
    const launched = Promise.resolve()
      .then(() => spawn({ ports, assets, onFailure: listener.failure }))
      .catch(fail);
    const endStorage = assets
      .text("storage-worker.js")
      .then((script) => startStorageWorker(script, storage.port1))
      .catch(fail);
    return {
      interrupt: (run) => launched.then((handle) => handle?.interrupt(run)),
      async terminate() {
        (await launched)?.terminate();
        (await endStorage)?.();
      },
    };
  };
}
