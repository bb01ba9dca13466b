// Starts Pyodide with pyspark imported, from a memory snapshot once this device has made one.

import { fillHeap, headerOf, packSnapshot } from "./snapshot.js";

/** @import { PyodideAPI } from "pyodide" */
/** @import { Platform } from "./platform.js" */

/**
 * What wasm/host/_larder_host.py calls.
 * @typedef {object} PythonHost
 * @property {(request: string, payload: Uint8Array, runUdf: import("./engine.js").RunUdf) =>
 *   ReturnType<import("./engine.js").Engine["command"]>} command
 * @property {number} messageSignal
 * @property {() => boolean} takeStop
 * @property {(ms: number, maySuspend: boolean) => Promise<void> | void} pause
 */

/**
 * @param {Platform} platform
 * @returns {Promise<PyodideAPI>}
 */
export async function startPython(platform) {
  const [code, snapshot] = await Promise.all([platform.pythonCode(), platform.loadSnapshot()]);
  /** @param {object} options */
  const load = (options) =>
    code.loadPyodide({
      lockFileContents: /** @type {any} */ ({ info: code.lockInfo, packages: {} }),
      stdin: () => null,
      createPyodideModule: code.createModule,
      ...code.options,
      ...options,
    });

  /** @param {Uint8Array} packed */
  const restore = async (packed) =>
    load({
      _loadSnapshot: headerOf(packed),
      async createPyodideModule(/** @type {object} */ settings) {
        const module = await code.createModule(settings);
        fillHeap(packed, module.HEAPU8);
        return module;
      },
    });

  const restored = snapshot && (await restore(snapshot).catch(() => undefined));
  if (restored) return restored;

  const pyodide = await load({ _makeSnapshot: true });
  pyodide.runPython("__import__('_larder_host').preload()");
  await platform.saveSnapshot(packSnapshot(/** @type {any} */ (pyodide).makeMemorySnapshot()));
  // Making a snapshot leaves `import js` with a stand-in, which a restored Python does not have.
  pyodide.registerJsModule("js", globalThis);
  pyodide.runPython("__import__('sys').modules.pop('js', None)");
  return pyodide;
}
