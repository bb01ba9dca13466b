// Runs scripts: joins Python, the engine, the folders, output and Stop.

import { messageOf } from "../protocol/channel.js";
import { showDatasets } from "./datasets.js";
import { EngineFiles } from "./engine-files.js";
import { Folders } from "./folders.js";
import { Output } from "./output.js";
import { nextTask } from "./suspend.js";

/** @import { PyodideAPI } from "pyodide" */
/** @import { Channel } from "../protocol/channel.js" */
/** @import { ClientApi, RunOutcome, RunRequest } from "../protocol/types.js" */
/** @import { Engine } from "./engine.js" */
/** @import { Platform } from "./platform.js" */
/** @import { PythonHost } from "./python.js" */
/** @import { StopSignal } from "./stop.js" */

const [SIGINT, SIGUSR1] = [2, 10];
const MESSAGE_INTERVAL_MS = 100;

export class Interpreter {
  #engine;
  #client;
  #stop;
  #output;
  #files;
  /** @type {any} The module pyspark._larder.runner. */
  #runner;
  #messagesDueAt = 0;

  /**
   * @param {object} parts
   * @param {PyodideAPI} parts.pyodide
   * @param {Engine} parts.engine
   * @param {Channel<ClientApi>} parts.client
   * @param {StopSignal} parts.stop
   * @param {Platform} parts.platform
   */
  constructor({ pyodide, engine, client, stop, platform }) {
    this.#engine = engine;
    this.#client = client;
    this.#stop = stop;
    this.#output = new Output(client, platform.outputLimit);
    this.#files = new EngineFiles(pyodide.FS);
    this.folders = new Folders(pyodide.FS, this.#files, platform.mountFolder?.(pyodide));
    showDatasets(pyodide.FS, (name) => engine.dataset(name));
    pyodide.setStdout(this.#writer("stdout"));
    pyodide.setStderr(this.#writer("stderr"));
    pyodide.setInterruptBuffer(this.#interruptBuffer());
    pyodide.pyimport("_larder_host").attach(this.#pythonHost());
    this.#runner = pyodide.pyimport("pyspark._larder.runner");
  }

  /**
   * Rejects only if Python cannot be used again.
   * @param {RunRequest} request
   * @returns {Promise<RunOutcome>}
   */
  async run({ id, session, code, name }) {
    this.folders.enter(session);
    this.#output.startRun();
    this.#stop.watch(id);
    /** @type {Omit<RunOutcome, "stopped">} */
    let outcome = { error: "Stopped.", errorLine: null };
    try {
      if (!this.#stop.requested) outcome = JSON.parse(await this.#call("run", session, code, name));
    } catch (error) {
      // An interrupt can land just outside the runner's own handler.
      if (/** @type {any} */ (error)?.type !== "KeyboardInterrupt") {
        throw new Error(`Python hit a fatal error (${messageOf(error)}).`);
      }
    } finally {
      this.#output.flush();
    }
    const stopped = this.#stop.requested && outcome.error !== null;
    this.#stop.watch(-1);
    return { error: this.#output.shorten(outcome.error), errorLine: outcome.errorLine, stopped };
  }

  /** @param {string} session */
  async closeSession(session) {
    await this.#call("close", session);
    this.#output.flush();
    this.folders.remove(session);
  }

  /**
   * @param {"run" | "close"} name
   * @param {string[]} args
   */
  async #call(name, ...args) {
    this.#messagesDueAt = performance.now() + MESSAGE_INTERVAL_MS;
    const callable = this.#runner[name];
    try {
      return this.#engine.suspends ? await callable.callPromising(...args) : callable(...args);
    } finally {
      callable.destroy();
    }
  }

  /** @param {"stdout" | "stderr"} stream */
  #writer(stream) {
    const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
    return {
      /** @param {Uint8Array} bytes */
      write: (bytes) => {
        this.#output.write(stream, decoder.decode(bytes, { stream: true }));
        return bytes.length;
      },
    };
  }

  /** CPython reads and clears element 0 as it runs, which is our chance to act during a loop. */
  #interruptBuffer() {
    const poll = () => {
      this.#output.flushIfDue();
      if (!this.#engine.suspends) return this.#stop.take() ? SIGINT : 0;
      if (performance.now() < this.#messagesDueAt) return 0;
      this.#messagesDueAt = performance.now() + MESSAGE_INTERVAL_MS;
      return SIGUSR1;
    };
    return /** @type {Int32Array} */ (Object.defineProperty({}, 0, { get: poll, set() {} }));
  }

  /** @returns {PythonHost} */
  #pythonHost() {
    /** @param {unknown} error */
    const trapped = (error) => {
      this.#output.flush();
      // Emscripten throws this word when another thread has trapped.
      this.#client.notify("crashed", error === "unwind" ? "a thread trapped" : messageOf(error));
      throw error;
    };
    return {
      messageSignal: SIGUSR1,
      takeStop: () => this.#stop.take(),
      pause: (ms, maySuspend) => {
        this.#output.flush();
        if (!this.#engine.suspends || !maySuspend) return this.#stop.block(ms);
        return ms > 0 ? new Promise((resolve) => setTimeout(resolve, ms)) : nextTask();
      },
      command: (request, payload, runUdf) => {
        try {
          const reply = this.#engine.command(request, payload, {
            files: this.#files,
            runUdf,
            events: (json) => this.#output.events(json),
            stopRequested: () => {
              this.#output.flushIfDue();
              return this.#stop.pending;
            },
          });
          return reply instanceof Promise ? reply.catch(trapped) : reply;
        } catch (error) {
          return trapped(error);
        }
      },
    };
  }
}
