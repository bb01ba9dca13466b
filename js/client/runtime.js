// The runtime as its users see it: a queue of runs on a worker that is replaced when it must be.

import { messageOf, openChannel } from "../protocol/channel.js";
import { Status } from "./status.js";

/** @import { Channel } from "../protocol/channel.js" */
/** @import * as Protocol from "../protocol/types.js" */

/**
 * @typedef {object} RuntimeStatus
 * @property {"idle" | "loading" | "ready" | "running" | "failed"} phase
 * @property {{ loaded: number, total: number }} download Bytes, while loading.
 * @property {Protocol.Capabilities | null} capabilities Known once the runtime has started.
 * @property {number} generation Goes up whenever every session is lost.
 * @property {"stop" | "crash" | "restart" | null} lost Why it last went up.
 * @property {string | null} failure Why the phase is `failed`. The next call tries again.
 */

/**
 * @typedef {object} RunOptions
 * @property {string} code
 * @property {string} [session] Sessions have their own variables, Spark session and folder.
 * @property {string} [name] The script's file name in tracebacks and events.
 * @property {AbortSignal} [signal] Stops this run, whether it is waiting or running.
 * @property {boolean} [keepOutput] False leaves `stdout` and `stderr` out of the result.
 * @property {() => void} [onStart] Called when the script's turn comes.
 * @property {(text: string, stream: Protocol.StreamName) => void} [onOutput]
 * @property {(events: Protocol.EngineEvent[]) => void} [onEvents]
 */

/**
 * Starts a worker that serves `port`.
 * @typedef {(port: MessagePort, listener: LaunchListener) => WorkerHandle} Launcher
 */

/**
 * @typedef {object} LaunchListener
 * @property {(loaded: number, total: number) => void} progress
 * @property {(reason: string) => void} failure The worker cannot go on.
 */

/**
 * @typedef {object} WorkerHandle
 * @property {(run: number) => void} interrupt Reaches a busy worker, where memory is shared.
 * @property {() => void} terminate
 * @property {(message: object) => void} [post] Reaches a worker that shares this page's process.
 */

/**
 * @typedef {object} Connection
 * @property {Channel<Protocol.WorkerApi>} channel
 * @property {WorkerHandle} handle
 * @property {Promise<void>} started
 */

/** @typedef {{ contents: Blob, keptAt?: Promise<string[] | undefined> }} AddedFile */

const STOP_GRACE_MS = 1500;
const DATASET_PIECE_BYTES = 4 << 20;
const STOPPED = "Stopped.";
const STATE_LOST = "Python was restarted, so its variables, caches and written files were lost.";

export class Runtime {
  status = new Status(
    /** @type {RuntimeStatus} */ ({
      phase: "idle",
      download: { loaded: 0, total: 0 },
      capabilities: null,
      generation: 0,
      lost: null,
      failure: null,
    }),
  );

  #launch;
  /** @type {Connection | undefined} */
  #connection;
  /** @type {Map<string, AddedFile>} */
  #files = new Map();
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** @type {Set<AbortController>} */
  #unfinished = new Set();
  /** @type {{ options: RunOptions, result: Protocol.RunResult } | undefined} */
  #running;
  #lastRunId = 0;

  /** @param {Launcher} launch Not called until the runtime is first needed. */
  constructor(launch) {
    this.#launch = launch;
  }

  /** Downloads and starts the runtime. A failure shows in `status`. */
  async preload() {
    await this.#connect().catch(() => {});
  }

  /**
   * Runs a script after those already waiting. Never rejects.
   * @param {RunOptions} options
   * @returns {Promise<Protocol.RunResult>}
   */
  run(options) {
    const stopper = new AbortController();
    const { signal } = stopper;
    /** @type {Protocol.RunResult} */
    const result = {
      stdout: "",
      stderr: "",
      error: null,
      errorLine: null,
      stopped: false,
      stateLost: false,
    };
    this.#unfinished.add(stopper);
    /** @type {PromiseWithResolvers<Protocol.RunResult>} */
    const { promise, resolve } = Promise.withResolvers();
    const finish = () => {
      this.#unfinished.delete(stopper);
      resolve(result);
    };
    signal.addEventListener("abort", () => {
      if (this.#running?.result === result || !this.#unfinished.has(stopper)) return;
      Object.assign(result, { error: STOPPED, stopped: true });
      finish();
    });
    if (options.signal?.aborted) stopper.abort();
    options.signal?.addEventListener("abort", () => stopper.abort());
    this.#enqueue(() => this.#execute(options, signal, result)).then(finish);
    return promise;
  }

  /** Stops the running script and those waiting. */
  stop() {
    for (const stopper of this.#unfinished) stopper.abort();
  }

  /** Stops everything and starts afresh. Added files are kept. */
  restart() {
    this.close();
    return this.preload();
  }

  /** Stops everything and frees the runtime's memory and storage. */
  close() {
    this.stop();
    this.#end("restart", STOPPED);
  }

  /**
   * Drops a session's variables, Spark session and folder, after the runs already waiting.
   * @param {string} session
   */
  async closeSession(session) {
    await this.#enqueue(() =>
      this.#connection?.channel.call("closeSession", session).catch(() => {}),
    );
  }

  /** Resolves after the runs already waiting. */
  async idle() {
    await this.#queue;
  }

  /**
   * Puts a read-only file in every session's folder. Runs can read it at once; the promise resolves
   * when a large file has also been copied to where reading is fastest.
   * @param {string} name
   * @param {Blob} contents
   * @param {AddedFile["keptAt"]} [keptAt] The path of the caller's own copy in the private file
   *   system, once it has made one. No other copy is then made.
   */
  async addFile(name, contents, keptAt) {
    if (/^\.{0,2}$|[/\0]/.test(name)) throw new Error(`"${name}" is not a file name.`);
    const file = { contents, keptAt };
    this.#files.set(name, file);
    if (this.#connection) await this.#sendFile(this.#connection.channel, name, file);
  }

  /** @param {string} name */
  async removeFile(name) {
    this.#files.delete(name);
    await this.#connection?.channel.call("removeFile", name).catch(() => {});
  }

  /**
   * The files that a session's scripts have written.
   * @param {string} session
   */
  async listFiles(session) {
    return (await this.#connection?.channel.call("listFiles", session).catch(() => [])) ?? [];
  }

  /**
   * @param {string} session
   * @param {string} path
   */
  async readFile(session, path) {
    const { channel } = await this.#connect();
    return channel.call("readFile", session, path);
  }

  /**
   * The bytes of a built-in Kiosko file.
   * @param {string} name
   * @returns {ReadableStream<Uint8Array>}
   */
  datasetStream(name) {
    let offset = 0;
    return new ReadableStream({
      pull: async (stream) => {
        const { channel } = await this.#connect();
        const piece = await channel.call("readDataset", name, offset, DATASET_PIECE_BYTES);
        offset += piece.length;
        if (piece.length > 0) stream.enqueue(piece);
        else stream.close();
      },
    });
  }

  /** @param {() => unknown} work */
  #enqueue(work) {
    this.#queue = this.#queue.then(work);
    return this.#queue;
  }

  /**
   * @param {RunOptions} options
   * @param {AbortSignal} signal
   * @param {Protocol.RunResult} result Filled in.
   */
  async #execute(options, signal, result) {
    if (signal.aborted) return;
    const connection = await this.#connect().catch((error) => {
      result.error ??= messageOf(error);
    });
    if (!connection || signal.aborted) return;

    const { code, session = "default", name = "script.py" } = options;
    const id = ++this.#lastRunId;
    /** @type {ReturnType<typeof setTimeout> | undefined} */
    let deadline;
    signal.onabort = () => {
      connection.handle.interrupt(id);
      connection.channel.notify("stop", id);
      deadline = setTimeout(() => this.#end("stop", STOPPED), STOP_GRACE_MS);
    };
    this.#running = { options, result };
    try {
      this.status.update({ phase: "running" });
      options.onStart?.();
      const outcome = await connection.channel.call("run", { id, session, code, name });
      Object.assign(result, outcome);
      this.status.update({ phase: "ready" });
    } catch (error) {
      if (this.#connection === connection) this.#end("crash", messageOf(error));
      result.error = `${messageOf(error)} ${STATE_LOST}`;
      result.stopped = signal.aborted;
      result.stateLost = true;
    } finally {
      signal.onabort = null;
      clearTimeout(deadline);
      this.#running = undefined;
    }
  }

  async #connect() {
    const connection = this.#connection ?? this.#open();
    if (!this.#connection) {
      this.#connection = connection;
      this.status.update({ phase: "loading", failure: null });
    }
    await connection.started;
    return connection;
  }

  /** @returns {Connection} */
  #open() {
    const { port1, port2 } = new MessageChannel();
    /** @param {string} reason */
    const fail = (reason) => {
      if (this.#connection?.channel === channel) this.#end("crash", reason);
    };
    /** @type {Channel<Protocol.WorkerApi>} */
    const channel = openChannel(port1, this.#clientApi(fail));
    const handle = this.#launch(port2, {
      progress: (loaded, total) => this.status.update({ download: { loaded, total } }),
      failure: fail,
    });
    const started = channel.call("start").then(
      (capabilities) => this.status.update({ phase: "ready", capabilities }),
      (error) => {
        fail(messageOf(error));
        throw new Error(`Larder could not start: ${messageOf(error)}`);
      },
    );
    for (const [name, file] of this.#files) this.#sendFile(channel, name, file);
    return { channel, handle, started };
  }

  /**
   * @param {Connection["channel"]} channel
   * @param {string} name
   * @param {AddedFile} file
   */
  async #sendFile(channel, name, file) {
    channel.call("addFile", name, file.contents).catch(() => {});
    const path = await file.keptAt;
    if (this.#files.get(name) !== file) return;
    const faster = path ? channel.call("useCopy", name, path) : channel.call("makeCopy", name);
    await faster.catch(() => {});
  }

  /**
   * @param {(reason: string) => void} fail
   * @returns {Protocol.ClientApi}
   */
  #clientApi(fail) {
    return {
      output: (stream, text) => {
        if (!this.#running) return;
        const { options, result } = this.#running;
        const name = stream === "stdout" ? "stdout" : "stderr";
        if (options.keepOutput !== false) result[name] += text;
        options.onOutput?.(String(text), name);
      },
      events: (json) => this.#running?.options.onEvents?.(JSON.parse(json)),
      addedBytes: (name) => (this.#files.get(name)?.contents ?? new Blob([])).arrayBuffer(),
      storage: (storage) => {
        const { capabilities } = this.status.value;
        if (capabilities) this.status.update({ capabilities: { ...capabilities, storage } });
      },
      crashed: (reason) => fail(`Larder hit an internal fault (${reason}).`),
    };
  }

  /**
   * @param {NonNullable<RuntimeStatus["lost"]>} cause
   * @param {string} reason
   */
  #end(cause, reason) {
    if (!this.#connection) return;
    const { channel, handle } = this.#connection;
    this.#connection = undefined;
    channel.close(new Error(reason));
    handle.terminate();
    const { phase, generation } = this.status.value;
    if (phase === "loading" && cause === "crash") {
      this.status.update({ phase: "failed", failure: `Larder could not start: ${reason}` });
    } else {
      this.status.update({ phase: "idle", generation: generation + 1, lost: cause });
    }
  }
}
