// The charts of bytes read and bytes retained, and the table of their exact figures.

import { html } from "lit-html";
import { counted, size } from "../../state/format.js";
import { tableView } from "./table.js";

/** @import { Run } from "../../state/session.js" */
/** @import { Step } from "../../state/trace.js" */

/** @typedef {{ read: number, held: number }} Scale The bytes that fill each chart. */

const MOST_BARS = 16;
const MOST_LABELLED_COLUMNS = 8;
const SERIES = { source: "File", memory: "Cache in memory", disk: "Cache on disk" };

/** @param {Step} step */
export const stepName = ({ query }) => (query === null ? "Release" : `Query ${query}`);
/** @param {Step} step */
const readParts = ({ read }) => ({
  source: read.sourceBytes,
  memory: read.memoryBytes,
  disk: read.diskBytes,
});
/** @param {Step} step */
const readTotal = ({ read }) => read.sourceBytes + read.memoryBytes + read.diskBytes;
/** @param {Pick<Step, "held">} step */
export const heldTotal = ({ held }) => held.memoryBytes + held.diskBytes;
/** @param {number} part @param {number} whole */
const percent = (part, whole) => `${(part / whole) * 100}%`;

/**
 * One scale for runs that are shown together. It takes in the pool unless that would flatten the bars.
 * @param {Run[]} runs
 * @returns {Scale}
 */
export function scaleFor(runs) {
  const steps = runs.flatMap(({ log }) => log.steps);
  const held = Math.max(1, ...steps.map(heldTotal));
  const pool = Math.max(0, ...runs.map(({ trace }) => trace.poolBytes));
  return {
    read: Math.max(1, ...steps.map(readTotal)),
    held: held > pool / 4 ? Math.max(held, pool) : held,
  };
}

export const legendView = () =>
  html`<ul class="legend">${Object.entries(SERIES).map(([kind, name]) => html`<li><i class="fill ${kind}"></i>${name}</li>`)}</ul>`;

/** @param {Run} run @param {Scale} scale */
export function readChart({ log }, scale) {
  const queries = log.steps.filter(({ query }) => query !== null).slice(0, MOST_BARS);
  const bars = queries.map((step) => {
    const parts = Object.entries(readParts(step)).filter(([, bytes]) => bytes > 0);
    const amounts = parts
      .map(([kind, bytes]) => `${size(bytes)} ${kind === "source" ? "file" : kind}`)
      .join(" + ");
    return html`<li>
      <div class="caption"><b>${step.query}</b><code title="Line ${step.place.line}">${step.place.text}</code><span>${amounts || "0 B"}</span></div>
      <div class="track">${parts.map(([kind, bytes]) => html`<i class="fill ${kind}" .style=${`width:${percent(bytes, scale.read)}`}></i>`)}</div>
    </li>`;
  });
  const more = log.queries - queries.length;
  return html`<figure class="chart reads">
    <figcaption>Bytes read per query</figcaption>
    <ol>${bars}</ol>
    ${more > 0 ? html`<p class="status">${counted(more, "later action")} not drawn.</p>` : null}
  </figure>`;
}

/** @param {Run} run @param {Scale} scale */
export function heldChart({ log, trace }, scale) {
  const steps = log.steps.slice(0, MOST_BARS * 2);
  const labelled = steps.length <= MOST_LABELLED_COLUMNS;
  const columns = steps.map((step) => {
    /** @param {string} kind @param {number} bytes */
    const fill = (kind, bytes) =>
      bytes > 0
        ? html`<i class="fill ${kind}" .style=${`height:${percent(bytes, scale.held)}`}></i>`
        : null;
    return html`<div class="column" data-name=${step.query ?? (labelled ? "release" : "×")}>
      ${labelled ? html`<span>${size(heldTotal(step))}</span>` : null}${fill("disk", step.held.diskBytes)}${fill("memory", step.held.memoryBytes)}
    </div>`;
  });
  const { poolBytes } = trace;
  const showsPool = poolBytes > 0 && poolBytes <= scale.held;
  const summary = `At most ${size(log.peakBytes)} retained, and ${size(heldTotal(log))} at the end.`;
  return html`<figure class="chart held">
    <figcaption>Retained after each step <span class="status ${showsPool ? "pool-key" : ""}">memory pool: ${size(poolBytes)}</span></figcaption>
    <div class="plot" role="img" aria-label=${summary}>
      ${showsPool ? html`<div class="pool" .style=${`bottom:${percent(poolBytes, scale.held)}`}></div>` : null}${columns}
    </div>
  </figure>`;
}

/** @param {{ label: string, run: Run }[]} sides */
export function figuresTable(sides) {
  const columns = [
    "Step",
    "Read from file",
    "Read from memory",
    "Read from disk",
    "Retained in memory",
    "Retained on disk",
  ];
  /** @param {Pick<Step, "read" | "held">} step */
  const figures = ({ read, held }) => [
    read.sourceBytes,
    read.memoryBytes,
    read.diskBytes,
    held.memoryBytes,
    held.diskBytes,
  ];
  const groups = sides.map(({ label, run: { log } }) => ({
    title: label,
    rows: log.steps.map((step) => [`${stepName(step)}, line ${step.place.line}`, ...figures(step)]),
    total: [
      log.omittedSteps > 0
        ? `Whole run, with ${counted(log.omittedSteps, "more step")}`
        : "Whole run",
      ...figures(log),
    ],
  }));
  return tableView("Exact figures, in bytes", columns, groups);
}
