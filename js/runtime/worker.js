// Serves the client's calls, on any platform.

import { openChannel } from "../protocol/channel.js";
import { Engine } from "./engine.js";
import { Interpreter } from "./interpreter.js";
import { startPython } from "./python.js";
import { StopSignal } from "./stop.js";

/** @import { Channel } from "../protocol/channel.js" */
/** @import { ClientApi } from "../protocol/types.js" */
/** @import { ByteSource, Platform } from "./platform.js" */

/**
 * @param {ArrayBuffer} bytes
 * @returns {ByteSource}
 */
const sourceOf = (bytes) => ({
  size: bytes.byteLength,
  read: (into, offset) => into.set(new Uint8Array(bytes, offset, into.length)),
});

/**
 * @param {MessagePort} port
 * @param {Platform} platform
 * @returns {Channel<ClientApi>}
 */
export function serveClient(port, platform) {
  const stop = new StopSignal(platform.stopFlag);
  /** @type {Engine} */
  let engine;
  /** @type {Interpreter} */
  let interpreter;

  /** @type {Promise<unknown>} */
  let queue = Promise.resolve();
  /**
   * Calls take turns even while one of them has suspended the engine.
   * @template {any[]} Args, Result
   * @param {(...args: Args) => Result} call
   * @returns {(...args: Args) => Promise<Result>}
   */
  const inTurn =
    (call) =>
    (...args) => {
      const result = queue.then(() => call(...args));
      queue = result.catch(() => {});
      return result;
    };

  const addedFile = inTurn((/** @type {string} */ name) => interpreter.folders.added(name));

  /** @type {Channel<ClientApi>} */
  const client = openChannel(port, {
    start: inTurn(async () => {
      engine = new Engine(platform);
      const [pyodide] = await Promise.all([startPython(platform), engine.load()]);
      await platform.started?.();
      interpreter = new Interpreter({ pyodide, engine, client, stop, platform });
      return { threads: engine.threads, memoryBytes: engine.memoryBytes, storage: engine.storage };
    }),
    run: inTurn(async (request) => {
      const outcome = await interpreter.run(request);
      client.notify("storage", engine.storage);
      return outcome;
    }),
    stop: (run) => stop.request(run),
    closeSession: inTurn((session) => interpreter.closeSession(session)),
    addFile: inTurn(async (name, contents) => {
      const source =
        (await platform.openBlob?.(contents)) ?? sourceOf(await client.call("addedBytes", name));
      interpreter.folders.addFile(name, source);
    }),
    useCopy: inTurn((name, path) => interpreter.folders.added(name)?.useCopy?.(path)),
    // Scripts may run while it is made.
    makeCopy: async (name) => (await addedFile(name))?.makeCopy?.(),
    removeFile: inTurn((name) => interpreter.folders.removeFile(name)),
    listFiles: inTurn((session) => interpreter.folders.written(session)),
    readFile: inTurn((session, path) => interpreter.folders.read(session, path)),
    readDataset: inTurn((name, offset, length) => {
      const source = engine.dataset(name);
      if (!source) throw new Error(`${name} is not a Kiosko file, such as kiosko_orders_1m.csv.`);
      const bytes = new Uint8Array(Math.min(length, source.size - offset));
      source.read(bytes, offset);
      return bytes;
    }),
  });
  return client;
}
