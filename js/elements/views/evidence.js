// Lays out the evidence of one run, or of two side by side.

import { html } from "lit-html";
import { size } from "../../state/format.js";
import { auditView } from "./audit.js";
import { figuresTable, heldChart, heldTotal, legendView, readChart, scaleFor } from "./charts.js";
import { jobsView, planView } from "./execution.js";
import { outputView } from "./output.js";
import { blocksView, columnsView } from "./storage.js";

/** @import { Run } from "../../state/session.js" */
/** @import { Shown } from "../code-panel.js" */

/** @typedef {Record<string, (run: Run, shown: Shown) => unknown>} Details */

/** @type {Details} */
const DETAILS = { Blocks: blocksView, Columns: columnsView, Plan: planView, Jobs: jobsView };

/** @param {Shown} shown @param {() => void} draw */
export function evidenceView(shown, draw) {
  const { run } = shown;
  if (!run || (run.log.steps.length === 0 && run.trace.caches.size === 0)) return null;
  const scale = scaleFor([run]);
  const { inheritedBytes, peakBytes, steps } = run.log;
  const details = { "Exact figures": () => figuresTable([{ label: "", run }]), ...DETAILS };
  const charts = html`${legendView()}<div class="charts">${readChart(run, scale)}${peakBytes > 0 ? heldChart(run, scale) : null}</div>`;
  return html`<div class="section evidence">
    ${inheritedBytes > 0 ? html`<p class="status">This run began with ${size(inheritedBytes)} already cached by earlier ones.</p>` : null}
    ${steps.length > 0 ? charts : null}${auditView(run)}${detailsView([shown], details, draw)}
  </div>`;
}

/** @param {Shown[]} sides @param {() => void} draw */
export function comparisonView(sides, draw) {
  const started = sides.flatMap(({ label, run }) => (run ? [{ label, run }] : []));
  const scale = scaleFor(started.map(({ run }) => run));
  const retains = started.some(({ run }) => run.log.peakBytes > 0);
  const columns = sides.map((shown) => {
    const { label, run } = shown;
    return html`<div class="side">
      <p class="side-name">${label}</p>
      <dl class="totals">
        <div><dt>Read from files</dt><dd>${size(run?.log.read.sourceBytes ?? 0)}</dd></div>
        <div><dt>Retained at the end</dt><dd>${size(run ? heldTotal(run.log) : 0)}</dd></div>
      </dl>
      <div>${outputView(shown)}</div>
      <div>${run && readChart(run, scale)}</div>
      <div>${run && retains ? heldChart(run, scale) : null}</div>
    </div>`;
  });
  const audits = started.map(({ label, run }) => html`<div>${auditView(run, label)}</div>`);
  return html`<div class="section evidence comparison">
    <div class="sides results">${columns}</div>
    ${legendView()}
    <div><p class="heading">Exact figures, in bytes</p>${figuresTable(started)}</div>
    <div class="sides audits">${audits}</div>
    ${detailsView(sides, DETAILS, draw)}
  </div>`;
}

/** Buttons that each open one detail, for every side at once. @param {Shown[]} sides @param {Details} details @param {() => void} draw */
function detailsView(sides, details, draw) {
  const [{ tab }] = sides;
  /** @param {string} name */
  const toggle = (name) => () => {
    sides[0].tab = tab === name ? "" : name;
    draw();
  };
  const buttons = Object.keys(details).map(
    (name) => html`<button aria-expanded=${tab === name} @click=${toggle(name)}>${name}</button>`,
  );
  const opened = sides.map(
    (shown) =>
      shown.run &&
      details[tab] &&
      html`<div class="detail">${shown.label ? html`<p class="side-name">${shown.label}</p>` : null}${details[tab](shown.run, shown)}</div>`,
  );
  return html`<div class="tabs" role="group" aria-label="Details">${buttons}</div>${opened}`;
}
