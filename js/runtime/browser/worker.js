// The worker's entry point in a browser. In a sandbox it is handed all its files and storage through
// ports, so it works with no origin and no network. It is a classic script because Chromium cannot
// start a module worker in a sandboxed frame.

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
const { instantiateStreaming } = WebAssembly;
const importScript = scope.importScripts.bind(scope);
// Pyodide refuses to load where this works, though it needs only import(), which we have.
scope.importScripts = undefined;

const isSandboxed = !location.protocol.startsWith("http");
/** True only where blobs can be neither read nor loaded. See hosting/sandbox.js. */
const blobsFail = location.protocol === "data:";

/** @param {Blob | ArrayBuffer} script */
const urlOfScript = (script) =>
  script instanceof Blob
    ? URL.createObjectURL(script.slice(0, script.size, "text/javascript"))
    : `data:text/javascript,${encodeURIComponent(new TextDecoder().decode(script))}`;

/** @param {Blob | ArrayBuffer} file */
const bytesOf = async (file) => (file instanceof Blob ? file.arrayBuffer() : file);

/**
 * @param {Channel<SupplierApi>} supplier
 * @param {string} name
 * @returns {Promise<WebAssembly.Module>}
 */
async function loadModule(supplier, name) {
  if (isSandboxed)
    return WebAssembly.compile(await bytesOf(await supplier.call("asset", name, blobsFail)));
  const posted = new Promise((resolve) => {
    addEventListener("message", ({ data }) => data.name === name && resolve(data.module));
  });
  await supplier.call("postModule", name);
  return posted;
}

/**
 * @param {Worker} worker
 * @returns {Promise<Worker>} Resolves at its next message.
 */
const answerOf = (worker) =>
  new Promise((resolve, reject) => {
    worker.onmessage = () => resolve(worker);
    worker.onerror = () => reject(new Error("the disk worker did not load."));
  });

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
  const urlOf = async (name) =>
    isSandboxed
      ? urlOfScript(await supplier.call("asset", name, blobsFail))
      : new URL(name, location.href).href;
  // It boots beside the pool's threads.
  const diskWorker = canShareMemory()
    ? urlOf("disk-worker.js").then((url) => answerOf(new Worker(url)))
    : undefined;
  diskWorker?.catch(() => {}); // Reported when it is needed.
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
      Object.assign(WebAssembly, { instantiateStreaming });
      return supplier.call("started");
    },

    async engineCode(build) {
      const [script, module] = await Promise.all([
        urlOf(`engine-${build}.js`),
        loadModule(supplier, `engine-${build}.wasm`),
      ]);
      importScript(script);
      return { create: scope.createEngine, script, module };
    },

    async pythonCode() {
      const compiled = loadModule(supplier, "pyodide.wasm");
      compiled.catch(() => {}); // Reported below, if nothing else fails first.
      const [glue, loader, archive] = await Promise.all([
        urlOf("pyodide-glue.js").then((url) => import(url)),
        urlOf("pyodide.js").then((url) => import(url)),
        supplier.call("asset", "python.zip", blobsFail).then(bytesOf),
      ]);
      // Pyodide takes its library and its module only through these two functions.
      scope.fetch = async () => ({ ok: true, arrayBuffer: () => archive });
      WebAssembly.instantiateStreaming = async (_response, imports) => {
        const module = await compiled;
        return { module, instance: await WebAssembly.instantiate(module, imports) };
      };
      return {
        loadPyodide: loader.loadPyodide,
        // Pyodide would wait for ever for a module that failed to come.
        createModule: async (settings) =>
          (await Promise.all([glue.default(settings), compiled]))[0],
        lockInfo: PYODIDE_LOCK_INFO,
        options: { indexURL: "file:///" },
      };
    },

    async loadSnapshot() {
      const file = await supplier.call("loadSnapshot", blobsFail);
      const bytes = file && (await bytesOf(file).catch(() => undefined));
      return bytes && new Uint8Array(bytes);
    },

    saveSnapshot: async (snapshot) => supplier.notify("saveSnapshot", snapshot.buffer),

    async startDiskWorker(mailbox) {
      const worker = /** @type {Worker} */ (await diskWorker);
      worker.postMessage(mailbox, [storagePort]);
      // It must be serving before this thread blocks.
      await answerOf(worker);
    },
  };
}

self.onmessage = ({ data: stopFlag, ports: [clientPort, supplierPort, storagePort] }) => {
  self.onmessage = null;
  serveClient(clientPort, browserPlatform(openChannel(supplierPort), storagePort, stopFlag));
};
