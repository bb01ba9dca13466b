// Adds up what Spark nulled or dropped in each file, from the reports on its pieces.

/** @import { EngineEvent } from "../protocol/types.js" */

/**
 * @param {EngineEvent[]} reports
 * @param {"nulled" | "dropped"} loss
 */
const total = (reports, loss) => reports.reduce((sum, report) => sum + report[loss], 0);

export class MalformedTally {
  /** @type {Map<string, EngineEvent[]>} */
  #pieces = new Map();

  /**
   * Bytes that several queries read count once, by the fullest report on them.
   * @param {EngineEvent} report
   */
  add(report) {
    const known = this.#pieces.get(report.path) ?? [];
    const { same = [], others = [] } = Object.groupBy(known, ({ start, end }) =>
      start < report.end && report.start < end ? "same" : "others",
    );
    if (total(same, "nulled") + total(same, "dropped") < report.nulled + report.dropped)
      this.#pieces.set(report.path, [...others, report]);
  }

  /** @returns {EngineEvent[]} For each file, its first report with the counts of them all. */
  values() {
    return [...this.#pieces.values()].map((pieces) => ({
      ...pieces.toSorted((a, b) => a.start - b.start)[0],
      nulled: total(pieces, "nulled"),
      dropped: total(pieces, "dropped"),
    }));
  }
}
