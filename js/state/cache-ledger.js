// One cached frame's account: where its blocks are, what they cost and what they saved.

import { sum } from "./format.js";

/** @import { EngineEvent } from "../protocol/types.js" */
/** @import { Place, Step } from "./trace.js" */

/** @typedef {{ memoryBytes: number, diskBytes: number }} Held */
/** @typedef {"stored" | "refused" | "read" | "evicted" | "moved_back" | "lost" | "dropped"} Change */
/** @typedef {Held & { change?: Change }} BlockState */
/** @typedef {{ bytes: number, encodings: Record<string, number> }} ColumnShare */
/** @typedef {{ rows: number, overheadBytes: number, columns: ColumnShare[] }} BlockContents */

const HISTORY_STEPS = 24;

export class CacheLedger {
  partitions = 0;
  memoryBytes = 0;
  diskBytes = 0;
  peakBytes = 0;
  /** The most partitions that were ever held at once. */
  peakPartitions = 0;

  /** Actions that read a block which an earlier action had stored. */
  reuses = 0;
  /** Those of them that took only the first rows. */
  peeks = 0;
  /** Partitions that were held when a peek began to fill it, if one did. */
  warmedPartitions = 0;
  evictions = 0;
  refusals = 0;
  /** Blocks computed again because they were evicted, refused or lost. */
  recomputations = 0;
  /** Blocks that went to disk although the level prefers memory. */
  spills = 0;
  /** @type {"unpersist" | "clear" | "view" | "stop" | null} */
  releasedBy = null;
  /** @type {string | null} A file that changed while the cache went on serving its old rows. */
  stalePath = null;
  /** @type {Set<string>} */
  readColumns = new Set();
  /** @type {{ step: Step, blocks: (BlockState | undefined)[] }[]} The latest steps that touched it. */
  history = [];

  /** @type {Map<number, Held & { storedBy: Step }>} */
  #blocks = new Map();
  /** @type {Map<number, BlockContents>} Kept after a block is released. */
  #contents = new Map();
  /** @type {Map<number, Step>} */
  #computedBy = new Map();
  /** @type {Step | undefined} */
  #lastReuse;
  /** A block's cost may be a share of a shuffle's, and so not a whole number. */
  #balance = 0;
  /** @type {{ step: Step, bytes: number } | undefined} What the latest step's reads were credited. */
  #credit;

  /** @param {EngineEvent} marked @param {Place} place */
  constructor(marked, place) {
    this.place = place;
    /** @type {string} */
    this.level = marked.level;
    /** @type {{ name: string, type: unknown }[]} */
    this.columns = marked.columns;
  }

  /** Source bytes that reads avoided, less those spent on computing blocks. */
  get savedBytes() {
    return Math.round(this.#balance) || 0;
  }

  /**
   * Takes back the credit for a step that only wanted the first rows. With no cache it would have
   * stopped early in the file, not read whole partitions.
   * @param {Step} step
   */
  discount(step) {
    if (this.#credit?.step === step) this.#balance -= this.#credit.bytes;
    if (this.#credit && this.#lastReuse === step) this.peeks++;
    if (this.history[0]?.step === step) this.warmedPartitions ||= this.#blocks.size;
    this.#credit = undefined;
  }

  get wasComputed() {
    return this.peakBytes > 0 || this.refusals > 0;
  }

  get unreadColumns() {
    return this.columns.map(({ name }) => name).filter((name) => !this.readColumns.has(name));
  }

  /** What its blocks hold, column by column, before any compression. */
  get contents() {
    const blocks = [...this.#contents.values()];
    const columns = this.columns.map((column, index) => {
      const shares = blocks.flatMap((block) => block.columns[index] ?? []);
      const used = shares.flatMap(({ encodings }) =>
        Object.keys(encodings).filter((name) => encodings[name]),
      );
      return { ...column, bytes: sum(shares, ({ bytes }) => bytes), encodings: [...new Set(used)] };
    });
    return {
      columns,
      rows: sum(blocks, ({ rows }) => rows),
      overheadBytes: sum(blocks, ({ overheadBytes }) => overheadBytes),
    };
  }

  /** @param {EngineEvent} event A block event. @param {Step} step */
  apply(event, step) {
    const { what, partition } = event;
    this.partitions = event.partitions || this.partitions;
    if (what === "stored" || what === "refused") this.#computed(event, step);
    else if (what === "read") this.#read(event, step);
    else if (what === "evicted") this.evictions++;
    else if (what === "dropped") this.#computedBy.delete(partition);
    this.#hold(event, step);
    this.#remember(event, step);
  }

  /** @param {EngineEvent} event @param {Step} step */
  #computed(event, step) {
    const { partition, rows, overheadBytes = 0, columns } = event;
    this.#balance -= event.cost;
    if (this.#computedBy.has(partition)) this.recomputations++;
    if (this.#computedBy.values().some((earlier) => earlier !== step)) step.refilledCache = true;
    this.#computedBy.set(partition, step);
    if (event.what === "refused") this.refusals++;
    else this.#contents.set(partition, { rows, overheadBytes, columns: columns ?? [] });
    if (event.diskBytes > 0 && this.level.includes("Memory")) this.spills++;
  }

  /** @param {EngineEvent} event @param {Step} step */
  #read(event, step) {
    this.#balance += event.cost;
    if (this.#credit?.step !== step) this.#credit = { step, bytes: 0 };
    this.#credit.bytes += event.cost;
    const storedBy = this.#blocks.get(event.partition)?.storedBy;
    if (!storedBy || storedBy === step || this.#lastReuse === step) return;
    this.#lastReuse = step;
    this.reuses++;
  }

  /** @param {EngineEvent} event @param {Step} step */
  #hold({ partition, memoryBytes = 0, diskBytes = 0 }, step) {
    const before = this.#blocks.get(partition);
    this.memoryBytes += memoryBytes - (before?.memoryBytes ?? 0);
    this.diskBytes += diskBytes - (before?.diskBytes ?? 0);
    if (memoryBytes + diskBytes === 0) this.#blocks.delete(partition);
    else
      this.#blocks.set(partition, { memoryBytes, diskBytes, storedBy: before?.storedBy ?? step });
    this.peakBytes = Math.max(this.peakBytes, this.memoryBytes + this.diskBytes);
    this.peakPartitions = Math.max(this.peakPartitions, this.#blocks.size);
  }

  /** @param {EngineEvent} event @param {Step} step */
  #remember({ what, partition, memoryBytes = 0, diskBytes = 0 }, step) {
    let row = this.history.at(-1);
    if (row?.step !== step) {
      const blocks = Array.from(
        row?.blocks ?? [],
        (block) => block && { ...block, change: undefined },
      );
      row = { step, blocks };
      this.history = [...this.history.slice(1 - HISTORY_STEPS), row];
    }
    // Within one step, that a block was computed or moved says more than that it was then read.
    const earlier = row.blocks[partition]?.change;
    const change = what === "read" && earlier ? earlier : what;
    row.blocks[partition] = { memoryBytes, diskBytes, change };
  }
}
