// How each query ran: its plan as a tree, and its jobs and stages as the Spark UI lists them.

import { html } from "lit-html";
import { guard } from "lit-html/directives/guard.js";
import { until } from "lit-html/directives/until.js";
import { stepName } from "./charts.js";
import { tableView } from "./table.js";

/** @import { Run } from "../../state/session.js" */
/** @import { PlanNode } from "../../state/trace.js" */
/** @import { Shown } from "../code-panel.js" */

const MOST_STEPS = 30;

/** @param {Run} run */
export function planView({ log, trace }) {
  const steps = log.steps.filter(({ plan }) => plan).slice(0, MOST_STEPS);
  const struck = "Steps that are struck out did not run: the cache stood in for them.";
  return html`<p class="status">Rows flow from the bottom up. ${trace.caches.size > 0 ? struck : null}</p>
    ${steps.map(
      (step, index) => html`<details class="plan" ?open=${index === steps.length - 1}>
        <summary>${stepName(step)} <code>${step.place.text}</code></summary>
        <ul>${step.plan && nodeView(step.plan)}</ul>
      </details>`,
    )}`;
}

/** @param {PlanNode} node @returns {unknown} */
function nodeView({ name, text, replaced, children = [] }) {
  const line = text.replace(/^\*\(\d+\) /, "");
  const [title] = line.startsWith(name) ? [name] : line.split(/[ (]/);
  const reads = /InMemoryTableScan|In-memory table/.test(line.slice(0, 40))
    ? "memory"
    : title.startsWith("FileScan") && "source";
  const label = html`<b>${title}</b>`;
  const row = html`<div class="node ${replaced ? "replaced" : reads || ""}">
    ${replaced ? html`<s>${label}</s><span class="unseen">replaced by the cache</span>` : label}<code title=${line}>${line.slice(title.length)}</code>
  </div>`;
  // A chain stays in one list, so that only a join or a union moves the tree to the right.
  if (children.length <= 1) return html`<li>${row}</li>${children.map(nodeView)}`;
  return html`<li>${row}${children.map((child) => html`<ul>${nodeView(child)}</ul>`)}</li>`;
}

/** @param {Run} run @param {Shown} shown */
export function jobsView({ log }, { rest }) {
  const columns = [
    "Job",
    "Stage",
    "Status",
    "Tasks",
    "Input bytes",
    "Input records",
    "Shuffle read*",
    "Shuffle write*",
  ];
  const groups = log.steps
    .filter(({ jobs }) => jobs.length > 0)
    .slice(0, MOST_STEPS)
    .map((step) => ({
      title: `${stepName(step)}, line ${step.place.line}`,
      rows: step.jobs.flatMap((job) =>
        job.stages.map(({ id, status, completeTasks, tasks, metrics }) => [
          ...[String(job.id), String(id), status.toLowerCase(), `${completeTasks}/${tasks}`],
          ...[
            metrics.inputBytes,
            metrics.inputRecords,
            metrics.shuffleReadBytes,
            metrics.shuffleWriteBytes,
          ],
        ]),
      ),
    }));
  const report = () =>
    until(
      rest?.().then((text) => text || "Spark has stopped, and its REST API with it."),
      "…",
    );
  return html`${tableView("Jobs and stages", columns, groups)}
    <p class="status">* Shuffle bytes are estimates. A stage is skipped when an earlier job has left its output behind.</p>
    <details><summary>As the REST API gives it</summary>
      <pre tabindex="0" role="group" aria-label="REST API answer">${guard([rest], report)}</pre>
    </details>`;
}
