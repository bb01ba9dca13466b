// A session of the runtime, with the prerequisites it has already run and the trace of its events.

import { Trace } from "./trace.js";

/** @import { Runtime } from "../client/runtime.js" */
/** @import { StreamName } from "../protocol/types.js" */
/** @import { RunLog, Script } from "./trace.js" */

/**
 * A script's run, filled in as it goes.
 * @typedef {object} Run
 * @property {Script} script
 * @property {"waiting" | "running" | "done"} phase
 * @property {{ stream: StreamName, text: string }[]} output
 * @property {string} stdout
 * @property {string | null} error
 * @property {number | null} errorLine
 * @property {boolean} stopped
 * @property {Trace} trace
 * @property {RunLog} log
 */

/**
 * @typedef {object} RunRequest
 * @property {Script} script
 * @property {Script[]} [before] Run first, unless the session has already run them.
 * @property {AbortSignal} [signal]
 * @property {(run: Run) => void} [onChange]
 */

let privateSessions = 0;

export class Session {
  trace = new Trace();

  /** @type {Set<string>} Names of the scripts that have succeeded. */
  #finished = new Set();
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #generation;

  /** @param {Runtime} runtime @param {string} name */
  constructor(runtime, name) {
    this.runtime = runtime;
    this.name = name;
    this.#generation = runtime.status.value.generation;
  }

  /**
   * Lends a session that nothing else uses, and frees its caches afterwards.
   * @template Result
   * @param {Runtime} runtime
   * @param {(session: Session) => Promise<Result>} work
   */
  static async borrow(runtime, work) {
    const session = new Session(runtime, `private-${++privateSessions}`);
    try {
      return await work(session);
    } finally {
      session.close();
    }
  }

  /** Never rejects. @param {RunRequest} request @returns {Promise<Run>} */
  run(request) {
    const { script, signal, onChange } = request;
    const trace = new Trace();
    /** @type {Run} */
    const run = {
      script,
      phase: "waiting",
      output: [],
      stdout: "",
      error: null,
      errorLine: null,
      stopped: false,
      trace,
      log: trace.log,
    };
    onChange?.(run);
    /** @type {PromiseWithResolvers<Run>} */
    const { promise, resolve } = Promise.withResolvers();
    let started = false;
    const finish = () => {
      run.phase = "done";
      onChange?.(run);
      resolve(run);
    };
    signal?.addEventListener("abort", () => {
      if (started) return;
      Object.assign(run, { error: "Stopped.", stopped: true });
      finish();
    });
    this.#queue = this.#queue.then(async () => {
      started = true;
      if (!run.stopped) await this.#execute(request, run).then(finish);
    });
    return promise;
  }

  /**
   * Runs Larder's own Python beside the learner's variables, leaving no mark on the trace.
   * @param {string} code
   * @param {AbortSignal} [signal]
   */
  inspect(code, signal) {
    return this.runtime.run({ code, session: this.name, name: "larder.py", signal });
  }

  /** Drops the variables, caches and files. The session can be used again. */
  close() {
    this.#queue = this.#queue.then(() => {
      this.#forget();
      return this.runtime.closeSession(this.name);
    });
    return this.#queue;
  }

  #forget() {
    this.#generation = this.runtime.status.value.generation;
    this.#finished.clear();
    this.trace = new Trace();
  }

  /** @param {RunRequest} request @param {Run} run */
  async #execute({ script, before = [], signal, onChange }, run) {
    if (this.#generation !== this.runtime.status.value.generation) this.#forget();
    for (const earlier of before.filter(({ name }) => !this.#finished.has(name))) {
      const { error, stopped } = await this.#send(earlier, { signal });
      if (error === null) continue;
      const reason = stopped
        ? error
        : `${earlier.name} runs before this cell, and it failed.\n${error}`;
      Object.assign(run, { error: reason, stopped });
      return;
    }
    const { stdout, error, errorLine, stopped } = await this.#send(script, {
      signal,
      onStart: () => {
        Object.assign(run, { phase: "running", trace: this.trace, log: this.trace.log });
        onChange?.(run);
      },
      onOutput: (text, stream) => {
        const last = run.output.at(-1);
        if (last?.stream === stream) last.text += text;
        else run.output.push({ stream, text });
        onChange?.(run);
      },
      onEvents: () => onChange?.(run),
    });
    Object.assign(run, { stdout, error, errorLine, stopped });
  }

  /**
   * @param {Script} script
   * @param {Partial<import("../client/runtime.js").RunOptions>} options
   */
  async #send(script, options) {
    const { trace } = this;
    trace.begin(script);
    const result = await this.runtime.run({
      ...options,
      ...script,
      session: this.name,
      onEvents: (events) => {
        for (const event of events) trace.apply(event);
        options.onEvents?.(events);
      },
    });
    if (result.error === null) this.#finished.add(script.name);
    return result;
  }
}
