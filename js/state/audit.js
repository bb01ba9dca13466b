// The cache audit: a verdict in plain words on every cache, and on frames that should have had one.

import { counted, listed, size, sum, times } from "./format.js";

/** @import { CacheLedger } from "./cache-ledger.js" */
/** @import { ComputedFrame, Place, Trace } from "./trace.js" */

/**
 * @typedef {object} Finding
 * @property {"good" | "mixed" | "bad"} tone
 * @property {Place} place
 * @property {string} verdict A few words, short enough to mark in the editor.
 * @property {string[]} notes Whole sentences.
 * @property {CacheLedger} [cache]
 */

const MOST_SUGGESTIONS = 3;

/** @param {Trace} trace @returns {Finding[]} */
export function audit(trace) {
  return [...trace.caches.values().map(judge), ...recomputedFrames(trace).map(suggest)];
}

/** @param {CacheLedger} cache @returns {Finding} */
function judge(cache) {
  const [tone, verdict, reason] = weigh(cache);
  return { tone, verdict, place: cache.place, cache, notes: [reason, ...remarks(cache)] };
}

/** @param {CacheLedger} cache @returns {[Finding["tone"], string, string]} */
function weigh(cache) {
  const { reuses, savedBytes, recomputations, stalePath } = cache;
  if (stalePath) {
    const file = stalePath.replace(/.*\//, "");
    const fix = "Call spark.catalog.refreshByPath, or unpersist it, after the file changes.";
    return [
      "bad",
      "Served old rows",
      `${file} changed, and an action still got the cached rows. ${fix}`,
    ];
  }
  if (!cache.wasComputed) {
    return ["mixed", "Never filled", "No action has used this exact plan, so nothing is stored."];
  }
  if (recomputations > 0) {
    const fix = "Cache less, release other caches sooner, or choose a level with disk.";
    return [
      "mixed",
      "Did not stay cached",
      `${counted(recomputations, "block")} had to be computed again. ${fix}`,
    ];
  }
  if (savedBytes > 0) {
    const how = reuses > 0 ? `It was reused ${times(reuses)}` : "One action read it more than once";
    return [
      "good",
      `Saved ${size(savedBytes)}`,
      `${how}, which spared ${size(savedBytes)} of reading.`,
    ];
  }
  if (reuses > 0 && reuses === cache.peeks) {
    return [
      "mixed",
      "Only peeked at",
      "Later actions took only its first rows, as show and first do. With no cache they would have stopped early in the file, so it spared almost nothing.",
    ];
  }
  // The action that finishes a warm-up reuses only the partitions that the peek stored.
  if (reuses - cache.peeks === 1 && wasPartlyWarmed(cache)) {
    return ["mixed", "Only partly warmed", "It has spared no reading yet."];
  }
  if (reuses > 0) {
    return [
      "good",
      `Reused ${times(reuses)}`,
      "It spared little or no reading from files, but its rows were not computed again.",
    ];
  }
  const cost = `It took ${size(cache.peakBytes)} and saved nothing.`;
  return ["bad", "Never reused", `${cost} Remove it, unless another action will need these rows.`];
}

/** @param {CacheLedger} cache */
const wasPartlyWarmed = ({ warmedPartitions, peakPartitions }) =>
  warmedPartitions > 0 && warmedPartitions < peakPartitions;

/** @param {CacheLedger} cache */
function* remarks(cache) {
  if (!cache.wasComputed) return;
  const { peakPartitions, partitions, unreadColumns, refusals, spills, evictions } = cache;
  if (peakPartitions < partitions && refusals === 0) {
    yield `Only ${peakPartitions} of its ${partitions} partitions were ever stored.`;
  }
  if (wasPartlyWarmed(cache)) {
    yield `The first action stopped early and stored ${cache.warmedPartitions} of its ${partitions} partitions, so a later one went back to the source.`;
  }
  if (refusals > 0 && cache.recomputations === 0)
    yield `${counted(refusals, "block")} did not fit.`;
  if (spills > 0) yield `${counted(spills, "block")} did not fit in memory and went to disk.`;
  if (evictions > 0) yield `Other caches pushed ${counted(evictions, "block")} out of memory.`;
  if (cache.readColumns.size === 0)
    yield "Its rows were counted, but none of its columns was read.";
  else if (unreadColumns.length > 0) {
    const unread = cache.contents.columns.filter(({ name }) => unreadColumns.includes(name));
    const share =
      sum(unread, ({ bytes }) => bytes) / sum(cache.contents.columns, ({ bytes }) => bytes);
    const part = share > 0 ? `, ${Math.round(share * 100)}% of its data` : "";
    yield `Cached but never read: ${listed(unreadColumns)}${part}.`;
  }
}

/**
 * Frames that several actions computed from the source. Of a chain of frames that the same actions
 * share, only the last is worth caching.
 * @param {Trace} trace
 */
function recomputedFrames(trace) {
  /** @type {ComputedFrame[]} */
  const chosen = [];
  const candidates = [...trace.frames.values()]
    .filter((frame) => frame.steps.length > 1 && rereadBytes(frame) > 0)
    .sort((a, b) => rereadBytes(b) - rereadBytes(a) || a.depth - b.depth);
  for (const frame of candidates) {
    const covered = chosen.some(({ steps }) => frame.steps.every((step) => steps.includes(step)));
    if (!covered) chosen.push(frame);
  }
  return chosen.slice(0, MOST_SUGGESTIONS);
}

/**
 * What a frame's actions read beyond the largest of them. A peek with `show` counts for nothing.
 * @param {ComputedFrame} frame
 */
function rereadBytes({ steps }) {
  const reads = steps.map(({ read }) => read.sourceBytes);
  const largest = Math.max(...reads);
  const rest = sum(reads, (bytes) => bytes) - largest;
  return rest * 2 >= largest ? rest : 0;
}

/** @param {ComputedFrame} frame @returns {Finding} */
function suggest(frame) {
  const lines = [...new Set(frame.steps.map(({ place }) => String(place.line)))];
  const where = `${lines.length > 1 ? "lines" : "line"} ${listed(lines)}`;
  return {
    tone: "mixed",
    place: frame.place,
    verdict: `Computed ${times(frame.steps.length)}`,
    notes: [
      `The actions on ${where} each worked this frame out from its source.`,
      `Sharing one pass, through a cache or a single query, could spare up to ${size(rereadBytes(frame))}.`,
    ],
  };
}
