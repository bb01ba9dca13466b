// A run's counters, under the names that lesson authors use in prose and in checks.

/** @import { CacheLedger } from "./cache-ledger.js" */
/** @import { Run } from "./session.js" */
/** @import { Reads } from "./trace.js" */

/** @typedef {ReturnType<typeof factsOf>} Facts */

/** @param {Run} run */
export function factsOf({ log, trace, stdout }) {
  const actions = log.steps.filter((step) => step.query !== null);
  return {
    stdout,
    ...readFacts(log.read),
    jobs: log.jobs,
    pool_bytes: trace.poolBytes,
    peak_bytes: log.peakBytes,
    retained_bytes: log.held.memoryBytes + log.held.diskBytes,
    retained_memory_bytes: log.held.memoryBytes,
    retained_disk_bytes: log.held.diskBytes,
    actions: actions.map((step) => ({
      line: step.place.line,
      ...readFacts(step.read),
      input_records: step.inputRecords,
      jobs: step.jobs.length,
    })),
    caches: [...trace.caches.values()].map(cacheFacts),
  };
}

/** @param {Reads} read */
function readFacts({ sourceBytes, memoryBytes, diskBytes }) {
  return { source_bytes: sourceBytes, memory_bytes: memoryBytes, disk_bytes: diskBytes };
}

/** @param {CacheLedger} cache */
function cacheFacts(cache) {
  return {
    line: cache.place.line,
    level: cache.level,
    reuses: cache.reuses,
    saved_bytes: cache.savedBytes,
    peak_bytes: cache.peakBytes,
    partitions: cache.partitions,
    stored_partitions: cache.peakPartitions,
    evictions: cache.evictions,
    recomputations: cache.recomputations,
    released: cache.releasedBy !== null && cache.releasedBy !== "stop",
    stale: cache.stalePath !== null,
    unread_columns: cache.unreadColumns,
    column_bytes: Object.fromEntries(
      cache.contents.columns.map(({ name, bytes }) => [name, bytes]),
    ),
  };
}
