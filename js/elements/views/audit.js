// The cache audit, as a card for each finding.

import { html } from "lit-html";
import { audit } from "../../state/audit.js";
import { counted, exact, size, times } from "../../state/format.js";

/** @import { Finding } from "../../state/audit.js" */
/** @import { CacheLedger } from "../../state/cache-ledger.js" */
/** @import { Run } from "../../state/session.js" */

const MOST_FINDINGS = 12;
const SYMBOLS = { good: "✓", mixed: "!", bad: "✕" };
const RELEASES = {
  unpersist: "by unpersist",
  clear: "by clearCache",
  view: "with its view",
  stop: "only by spark.stop",
};

/** @param {Run} run @param {string} [label] */
export function auditView({ trace, script, phase }, label) {
  const findings = phase === "done" ? audit(trace) : [];
  if (findings.length === 0) return null;
  const hidden = findings.length - MOST_FINDINGS;
  return html`<div class="audit">
    <p class="heading">Cache audit${label ? `: ${label}` : ""}</p>
    <ul>${findings.slice(-MOST_FINDINGS).map((finding) => findingView(finding, script.name))}</ul>
    ${hidden > 0 ? html`<p class="status">${counted(hidden, "earlier cache")} not shown.</p>` : null}
  </div>`;
}

/** @param {Finding} finding @param {string} scriptName */
function findingView({ tone, verdict, place, notes, cache }, scriptName) {
  return html`<li class="finding ${tone}">
    <div class="caption">
      <i aria-hidden="true">${SYMBOLS[tone]}</i><b>${verdict}</b><code>${place.text}</code>
      <span>${place.file === scriptName ? "" : place.file} line ${place.line}</span>
    </div>
    <p>${notes.join(" ")}</p>
    ${cache?.wasComputed ? countersView(cache) : null}
  </li>`;
}

/** @param {CacheLedger} cache */
function countersView({ reuses, savedBytes, peakBytes, releasedBy }) {
  /** @param {number} bytes */
  const amount = (bytes) =>
    html`<data value=${bytes} title="${exact(bytes)} bytes">${size(bytes)}</data>`;
  const counters = {
    Reused: times(reuses),
    [savedBytes < 0 ? "Extra reading" : "Reading saved"]: amount(Math.abs(savedBytes)),
    Retained: amount(peakBytes),
    Released: releasedBy ? RELEASES[releasedBy] : "no",
  };
  return html`<dl>${Object.entries(counters).map(([name, value]) => html`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl>`;
}
