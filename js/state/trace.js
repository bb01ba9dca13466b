// Folds a session's engine events into steps, jobs and cache accounts, which all evidence is drawn from.

import { CacheLedger } from "./cache-ledger.js";
import { MalformedTally } from "./malformed.js";

/** @import { EngineEvent } from "../protocol/types.js" */
/** @import { Held } from "./cache-ledger.js" */

/** @typedef {{ name: string, code: string }} Script */
/** @typedef {{ file: string, line: number, text: string }} Place A line of a script. */
/** @typedef {{ sourceBytes: number, memoryBytes: number, diskBytes: number }} Reads */
/** @typedef {{ name: string, text: string, replaced: boolean, children: PlanNode[] }} PlanNode */

/**
 * @typedef {object} Stage
 * @property {number} id
 * @property {number} tasks
 * @property {number} completeTasks
 * @property {"PENDING" | "SKIPPED" | "ACTIVE" | "COMPLETE" | "FAILED"} status
 * @property {Record<string, number>} metrics
 */

/** @typedef {{ id: number, name: string, stages: Stage[] }} Job */

/**
 * An action, or a line that released blocks.
 * @typedef {object} Step
 * @property {number | null} query Counts the run's actions from 1; null for a release.
 * @property {Place} place
 * @property {Reads} read
 * @property {number} inputRecords
 * @property {Held} held By the whole session, after the step.
 * @property {Job[]} jobs
 * @property {PlanNode} [plan]
 * @property {boolean} [refilledCache] It computed blocks of a cache that an earlier step had begun.
 */

/** @typedef {{ place: Place, depth: number, steps: Step[] }} ComputedFrame */

export const MOST_STEPS = 200;
const MOST_FRAMES = 2000;
const READS = /** @type {const} */ (["sourceBytes", "memoryBytes", "diskBytes"]);
const METRICS = ["inputBytes", "inputRecords", "shuffleReadBytes", "shuffleWriteBytes"];

/** What one run of one script did. */
export class RunLog {
  /** @type {Step[]} The first MOST_STEPS. The totals cover the rest too. */
  steps = [];
  omittedSteps = 0;
  queries = 0;
  jobs = 0;
  /** @type {Reads} */
  read = { sourceBytes: 0, memoryBytes: 0, diskBytes: 0 };
  /** @type {Stage | null} */
  activeStage = null;
  malformed = new MalformedTally();

  /** @param {Held} held What the session holds as the run begins. */
  constructor(held) {
    /** What it holds at the end, leaving aside that `spark.stop()` frees everything. */
    this.held = { ...held };
    this.inheritedBytes = held.memoryBytes + held.diskBytes;
    this.peakBytes = this.inheritedBytes;
  }
}

export class Trace {
  poolBytes = 0;
  /** @type {Held} */
  held = { memoryBytes: 0, diskBytes: 0 };
  /** @type {Map<string, CacheLedger>} */
  caches = new Map();
  /** @type {Map<string, ComputedFrame>} Frames that actions computed from their source. */
  frames = new Map();
  log = new RunLog(this.held);

  /** @type {Map<string, string[]>} */
  #sources = new Map();
  /** @type {Map<number, Stage>} */
  #stages = new Map();
  /** @type {Step | null} */
  #step = null;

  /** Starts the log of a script's run. @param {Script} script */
  begin({ name, code }) {
    this.#sources.set(name, code.split("\n"));
    this.#forgetEarlierRun(name);
    this.#step = null;
    this.log = new RunLog(this.held);
    return this.log;
  }

  /** @param {EngineEvent} event */
  apply(event) {
    switch (event.type) {
      case "session_start":
        this.poolBytes = event.poolBytes;
        return;
      case "session_end":
        return this.#endSession();
      case "action_start":
        this.#open(event, true);
        return;
      case "action_end":
        return this.#endAction(event);
      case "job_start":
        return this.#startJob(event);
      case "stage_start":
      case "task_end":
      case "stage_end":
        return this.#advanceStage(event);
      case "cache_marked":
        this.caches.set(cacheKey(event), new CacheLedger(event, this.#place(event)));
        return;
      case "cache_released":
      case "cache_stale":
      case "block":
        return this.#changeCache(event);
      case "malformed":
        return this.log.malformed.add(event);
    }
  }

  /**
   * Pressing Run again is not recomputation to warn about. Only the caches that the earlier run left
   * behind still matter.
   * @param {string} file
   */
  #forgetEarlierRun(file) {
    for (const [key, cache] of this.caches) {
      if (cache.place.file === file && cache.releasedBy) this.caches.delete(key);
    }
    for (const [key, frame] of this.frames) {
      frame.steps = frame.steps.filter(({ place }) => place.file !== file);
      if (frame.steps.length === 0) this.frames.delete(key);
    }
  }

  /** @param {Record<string, any>} event @returns {Place} */
  #place({ file = "", line = 0 }) {
    const name = this.#sources.has(file) ? file : String(file).replace(/.*\//, "");
    return { file: name, line, text: this.#sources.get(name)?.[line - 1]?.trim() ?? "" };
  }

  /** @param {EngineEvent} event @param {boolean} isAction */
  #open(event, isAction) {
    const { log } = this;
    this.#stages.clear();
    this.#step = {
      query: isAction ? ++log.queries : null,
      place: this.#place(event),
      read: { sourceBytes: 0, memoryBytes: 0, diskBytes: 0 },
      inputRecords: 0,
      held: { ...this.held },
      jobs: [],
    };
    if (log.steps.length < MOST_STEPS) log.steps.push(this.#step);
    else log.omittedSteps++;
    return this.#step;
  }

  /**
   * The step that an event belongs to. Outside an action, each line gets a step of its own.
   * @param {EngineEvent} event
   */
  #stepOf(event) {
    const step = this.#step;
    if (step && (event.action !== undefined || step.place.line === event.line)) return step;
    return this.#open(event, event.type === "job_start");
  }

  /** @param {EngineEvent} event */
  #endAction(event) {
    const step = this.#stepOf(event);
    step.plan = event.plan ?? undefined;
    for (const { cache, columns } of event.caches ?? []) {
      const ledger = this.caches.get(cacheKey({ ...event, cache }));
      for (const column of columns) ledger?.readColumns.add(column);
      if (step.plan && isPeek(step.plan)) ledger?.discount(step);
    }
    if (!step.refilledCache && this.log.omittedSteps === 0) this.#countFrames(event, step);
    this.#step = null;
    this.log.activeStage = null;
  }

  /** @param {EngineEvent} event @param {Step} step */
  #countFrames(event, step) {
    for (const [depth, computed] of (event.frames ?? []).entries()) {
      const key = `${event.session}:${computed.key}`;
      const frame = this.frames.get(key) ?? {
        place: this.#place(computed),
        depth,
        steps: /** @type {Step[]} */ ([]),
      };
      if (frame.steps.at(-1) !== step) frame.steps.push(step);
      if (this.frames.size < MOST_FRAMES) this.frames.set(key, frame);
    }
  }

  /** @param {EngineEvent} event */
  #startJob(event) {
    const step = this.#stepOf(event);
    /** @type {Stage[]} */
    const stages = event.stages.map((/** @type {EngineEvent} */ { stage, tasks, skipped }) => ({
      id: stage,
      tasks,
      completeTasks: 0,
      status: skipped ? "SKIPPED" : "PENDING",
      metrics: Object.fromEntries(METRICS.map((name) => [name, 0])),
    }));
    for (const stage of stages) this.#stages.set(stage.id, stage);
    step.jobs.push({ id: event.job, name: event.name, stages });
    this.log.jobs++;
  }

  /** @param {EngineEvent} event */
  #advanceStage(event) {
    const stage = this.#stages.get(event.stage);
    const step = this.#step;
    if (!stage || !step) return;
    this.log.activeStage = stage;
    if (event.type === "stage_start") stage.status = "ACTIVE";
    if (event.type === "stage_end") stage.status = event.ok ? "COMPLETE" : "FAILED";
    if (event.type !== "task_end") return;
    stage.completeTasks++;
    step.inputRecords += event.inputRecords ?? 0;
    for (const name of METRICS) stage.metrics[name] += event[name] ?? 0;
    for (const name of READS) {
      step.read[name] += event[name] ?? 0;
      this.log.read[name] += event[name] ?? 0;
    }
  }

  /** @param {EngineEvent} event */
  #changeCache(event) {
    const cache = this.caches.get(cacheKey(event));
    if (!cache) return;
    if (event.type === "cache_released") cache.releasedBy = event.cause;
    else if (event.type === "cache_stale") cache.stalePath = event.path;
    else this.#changeBlock(cache, event);
  }

  /** @param {CacheLedger} cache @param {EngineEvent} event */
  #changeBlock(cache, event) {
    const step = this.#stepOf(event);
    const { memoryBytes, diskBytes } = cache;
    cache.apply(event, step);
    this.held.memoryBytes += cache.memoryBytes - memoryBytes;
    this.held.diskBytes += cache.diskBytes - diskBytes;
    this.log.peakBytes = Math.max(this.log.peakBytes, this.held.memoryBytes + this.held.diskBytes);
    step.held = { ...this.held };
    this.log.held = step.held;
  }

  /** Stopping frees everything, so the run is judged by what it held just before. */
  #endSession() {
    const { steps } = this.log;
    const stopped = this.caches
      .values()
      .some((cache) => cache.releasedBy === "stop" && cache.history.at(-1)?.step === this.#step);
    if (stopped && steps.length > 1) this.log.held = steps[steps.length - 2].held;
    this.held = { memoryBytes: 0, diskBytes: 0 };
    this.#step = null;
  }
}

/** @param {Record<string, any>} event */
const cacheKey = ({ session, cache }) => `${session}:${cache}`;

/**
 * Whether a plan takes the first rows of a cache and no more, as `show` and `first` do, and could
 * have stopped as early without the cache.
 * @param {PlanNode} node
 * @returns {boolean}
 */
function isPeek({ name, children }, limited = false) {
  if (/^(InMemoryTableScan|Scan In-memory)/.test(name))
    return limited && !children.some(needsAllRows);
  const streams = /^(Project|Filter|\w+QueryStage)$/.test(name);
  const limits = /^(Collect|Local)Limit$/.test(name);
  return children.length === 1 && isPeek(children[0], limits || (limited && streams));
}

/**
 * Whether a plan reads whole partitions of its source before it gives a first row.
 * @param {PlanNode} node
 * @returns {boolean}
 */
function needsAllRows({ name, children }) {
  if (name.startsWith("Broadcast") && children.length === 1) return false;
  return /Exchange|Aggregate|Sort|TakeOrdered/.test(name) || children.some(needsAllRows);
}
