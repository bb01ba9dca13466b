// Starts Pyodide with pyspark imported, from a memory snapshot once this device has made one.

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
      ...code.options,
      ...options,
    });

  const restored = snapshot && (await load({ _loadSnapshot: snapshot }).catch(() => undefined));
  if (restored) return restored;

  const pyodide = await load({ _makeSnapshot: true });
  pyodide.runPython("__import__('_larder_host').preload()");
  await platform.saveSnapshot(/** @type {any} */ (pyodide).makeMemorySnapshot());
  // Making a snapshot leaves `import js` with a stand-in, which a restored Python does not have.
  pyodide.registerJsModule("js", globalThis);
  pyodide.runPython("__import__('sys').modules.pop('js', None)");
  return pyodide;
}
