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
 * @returns {{ port: MessagePort, end: () => void }}
 */
function startStorageWorker(script) {
  const url = urlOfScript(script);
  const worker = new Worker(url, { name: "larder-storage" });
  const { port1, port2 } = new MessageChannel();
  worker.postMessage("serve", [port1]);
  return {
    port: port2,
    end() {
      worker.postMessage("end");
      URL.revokeObjectURL(url);
    },
  };
}

/**
 * @param {Assets} assets
 * @param {Snapshots} snapshots
 */
function openSupplier(assets, snapshots) {
  const { port1, port2 } = new MessageChannel();
  let open = true;
  /** @type {import("../protocol/types.js").SupplierApi} */
  const supplier = {
    asset: async (name) => (await assets.get(name)).slice(),
    loadSnapshot: () => snapshots.load(),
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
  const assets = new Assets(folder);
  const snapshots = new Snapshots(folder);

  return (port, listener) => {
    assets.onProgress = listener.progress;
    /** @type {ReturnType<typeof startStorageWorker> | undefined} */
    let storage;
    /** @type {Promise<WorkerHandle | void>} */
    const launched = Promise.all([assets.text("worker.js"), assets.text("storage-worker.js")])
      .then(([script, storageScript]) => {
        storage = startStorageWorker(storageScript);
        const ports = [port, openSupplier(assets, snapshots), storage.port];
        return spawn({ script, ports, assets, onFailure: listener.failure });
      })
      .catch((error) => listener.failure(messageOf(error)));
    return {
      interrupt: (run) => launched.then((handle) => handle?.interrupt(run)),
      async terminate() {
        (await launched)?.terminate();
        storage?.end();
      },
    };
  };
}
