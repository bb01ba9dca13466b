// The worker's entry point in a browser. It is handed all its files and storage through ports, so
// it works with no origin and no network. It is a classic script because Chromium cannot start a
// module worker in a sandboxed frame.

import { openChannel } from "../../protocol/channel.js";
import { canShareMemory } from "../../protocol/shared-memory.js";
import { remoteStore } from "../disk.js";
import { MAX_THREADS, OUTPUT_LIMIT } from "../platform.js";
import { serveClient } from "../worker.js";
import { openBlob } from "./blob-source.js";

/** @import { Channel } from "../../protocol/channel.js" */
/** @import { Platform } from "../platform.js" */
/** @import { SupplierApi } from "../../protocol/types.js" */

const scope = /** @type {any} */ (self);
const ownFetch = scope.fetch;
const importScript = scope.importScripts.bind(scope);
// Pyodide refuses to load where this works, though it needs only import(), which we have.
scope.importScripts = undefined;

/** True only where blobs can be neither read nor loaded. See hosting/sandbox.js. */
const blobsFail = location.protocol === "data:";

/** @param {ArrayBuffer} script */
const urlOfScript = (script) =>
  blobsFail
    ? `data:text/javascript,${encodeURIComponent(new TextDecoder().decode(script))}`
    : URL.createObjectURL(new Blob([script], { type: "text/javascript" }));

function memoryMiB() {
  const { deviceMemory, userAgent } = scope.navigator;
  if (deviceMemory) return Math.min(4096, deviceMemory * 512);
  return /Mobi|iPad|Android/.test(userAgent) ? 1024 : 4096;
}

/**
 * @param {Channel<SupplierApi>} supplier
 * @param {MessagePort} storagePort
 * @param {Int32Array} stopFlag
 * @returns {Platform}
 */
function browserPlatform(supplier, storagePort, stopFlag) {
  const store = remoteStore(storagePort);
  /** @param {string} name */
  const urlOf = async (name) => urlOfScript(await supplier.call("asset", name));
  const diskWorkerUrl = canShareMemory() ? urlOf("disk-worker.js") : undefined;
  return {
    threads: canShareMemory() ? Math.min(navigator.hardwareConcurrency, MAX_THREADS) : 0,
    memoryMiB: memoryMiB(),
    outputLimit: OUTPUT_LIMIT,
    stopFlag,
    openBlob: blobsFail ? undefined : openBlob,
    openStorage: store.open,
    chunkStore: () => store,

    started() {
      scope.fetch = ownFetch;
      return supplier.call("started");
    },

    async engineCode(build) {
      const [script, wasm] = await Promise.all([
        urlOf(`engine-${build}.js`),
        supplier.call("asset", `engine-${build}.wasm`),
      ]);
      importScript(script);
      return { create: scope.createEngine, script, wasm };
    },

    async pythonCode() {
      const [loader, glue, wasm, archive] = await Promise.all([
        urlOf("pyodide.js").then((url) => import(url)),
        urlOf("pyodide-glue.js").then((url) => import(url)),
        supplier.call("asset", "pyodide.wasm"),
        supplier.call("asset", "python.zip"),
      ]);
      // Pyodide takes these two files only through fetch.
      scope.fetch = async (/** @type {URL} */ url) =>
        new Response(url.pathname.endsWith(".wasm") ? wasm : archive, {
          headers: { "content-type": "application/wasm" },
        });
      const options = { indexURL: "file:///", createPyodideModule: glue.default };
      return { loadPyodide: loader.loadPyodide, lockInfo: PYODIDE_LOCK_INFO, options };
    },

    async loadSnapshot() {
      const bytes = await supplier.call("loadSnapshot");
      return bytes && new Uint8Array(bytes);
    },

    saveSnapshot: async (snapshot) => supplier.notify("saveSnapshot", snapshot.buffer),

    async startDiskWorker(mailbox) {
      const worker = new Worker(/** @type {string} */ (await diskWorkerUrl));
      worker.postMessage(mailbox, [storagePort]);
      // It must be running before this thread blocks.
      await new Promise((resolve, reject) => {
        worker.onmessage = resolve;
        worker.onerror = () => reject(new Error("the disk worker did not load."));
      });
    },
  };
}

self.onmessage = ({ data: stopFlag, ports: [clientPort, supplierPort, storagePort] }) => {
  self.onmessage = null;
  serveClient(clientPort, browserPlatform(openChannel(supplierPort), storagePort, stopFlag));
};
