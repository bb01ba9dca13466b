// Two looks inside each cache: its blocks step by step, and its bytes column by column.

import { html } from "lit-html";
import { counted, exact, size, sum } from "../../state/format.js";
import { stepName } from "./charts.js";
import { tableView } from "./table.js";

/** @import { BlockState, CacheLedger } from "../../state/cache-ledger.js" */
/** @import { Run } from "../../state/session.js" */

const MOST_CACHES = 8;
const MOST_BLOCKS = 200;
/** Of all caches together. Painting takes about 10 ms for each thousand. */
const MOST_SQUARES = 1600;

const CHANGES = {
  stored: ["+", "stored"],
  read: ["●", "read"],
  evicted: ["↓", "evicted"],
  moved_back: ["↑", "moved back"],
  refused: ["!", "did not fit"],
  lost: ["?", "lost"],
  dropped: ["×", "released"],
};
const PLACES = { memory: "in memory", disk: "on disk", both: "in both", nowhere: "not held" };
/** @type {Record<string, string>} */
const ENCODINGS = {
  PassThrough: "plain",
  RunLengthEncoding: "run length",
  DictionaryEncoding: "dictionary",
  BooleanBitSet: "bit set",
  IntDelta: "delta",
  LongDelta: "delta",
};

/** @param {Run} run */
const shownCaches = ({ trace }) =>
  [...trace.caches.values()].filter((cache) => cache.wasComputed).slice(-MOST_CACHES);

/** @param {CacheLedger} cache */
const shownBlocks = ({ partitions }) => Math.min(partitions, MOST_BLOCKS);

/** @param {Run} run @param {(cache: CacheLedger) => unknown} view */
function eachCache(run, view) {
  const caches = shownCaches(run);
  if (caches.length === 0) return html`<p class="status">Nothing was cached.</p>`;
  return caches.map(
    (cache) =>
      html`<div class="caption cache"><code>${cache.place.text}</code><span>line ${cache.place.line}, ${cache.level}</span></div>${view(cache)}`,
  );
}

/** @param {BlockState | undefined} block @returns {keyof typeof PLACES} */
function placeOf(block) {
  if (block?.memoryBytes) return block.diskBytes ? "both" : "memory";
  return block?.diskBytes ? "disk" : "nowhere";
}

/** @param {Run} run */
export function blocksView(run) {
  const steps = Math.floor(MOST_SQUARES / sum(shownCaches(run), shownBlocks));
  return html`<ul class="legend">
      ${Object.entries(PLACES).map(([place, name]) => html`<li><i class="block ${place}"></i>${name}</li>`)}
      ${Object.values(CHANGES).map(([symbol, name]) => html`<li><b aria-hidden="true">${symbol}</b>${name}</li>`)}
    </ul>
    ${eachCache(run, (cache) => {
      const rows = cache.history
        .slice(-steps)
        .map(({ step, blocks }) => [
          `${stepName(step)}, line ${step.place.line}`,
          blockRow(Array.from({ length: shownBlocks(cache) }, (_, partition) => blocks[partition])),
          sum(blocks, (block) => block?.memoryBytes ?? 0),
          sum(blocks, (block) => block?.diskBytes ?? 0),
        ]);
      const columns = ["After", counted(cache.partitions, "partition"), "In memory", "On disk"];
      return html`${rows.length < cache.history.length ? html`<p class="status">Earlier steps are not drawn.</p>` : null}
        ${tableView("Blocks after each step", columns, [{ rows }])}`;
    })}`;
}

/** @param {(BlockState | undefined)[]} blocks */
function blockRow(blocks) {
  const states = blocks.map((block) =>
    [block?.change && CHANGES[block.change][1], PLACES[placeOf(block)]].filter(Boolean).join(", "),
  );
  const summary = [...new Set(states)]
    .map((state) => `${states.filter((other) => other === state).length} ${state}`)
    .join("; ");
  const squares = blocks.map(
    (block, partition) =>
      html`<i class="block ${placeOf(block)}" title="Partition ${partition}: ${states[partition]}" data-change=${block?.change ? CHANGES[block.change][0] : ""}></i>`,
  );
  return html`<div class="blocks" role="img" aria-label=${summary}>${squares}</div>`;
}

/** @param {Run} run */
export function columnsView(run) {
  return eachCache(run, (cache) => {
    const { columns, rows, overheadBytes } = cache.contents;
    const [widest, total] = [
      Math.max(1, ...columns.map(({ bytes }) => bytes)),
      sum(columns, ({ bytes }) => bytes),
    ];
    const lines = columns.map(({ name, encodings, bytes }) => [
      html`<code>${name}</code>`,
      [...new Set(encodings.map((encoding) => ENCODINGS[encoding] ?? encoding))].join(", "),
      cache.readColumns.has(name) ? "yes" : "never",
      bytes,
      html`<div class="track"><i class="fill memory" .style=${`width:${(bytes / widest) * 100}%`}></i></div>`,
    ]);
    if (overheadBytes > 0) lines.push(["The JVM's own objects", "", "", overheadBytes, ""]);
    const group = {
      rows: lines,
      total: [`${exact(rows)} rows`, "", "", total + overheadBytes, ""],
    };
    const isPacked = !cache.level.includes("Deserialized") || cache.spills > 0;
    return html`${tableView("Bytes by column", ["Column", "Encoding", "Read", "Bytes", "Share"], [group])}
      ${isPacked ? html`<p class="status">These are sizes before LZ4, which packs serialized and disk blocks. The cache took ${size(cache.peakBytes)} at most.</p>` : null}`;
  });
}
