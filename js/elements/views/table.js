// A table that scrolls sideways on a narrow screen.

import { html } from "lit-html";
import { exact } from "../../state/format.js";

/** @typedef {{ title?: string, rows: unknown[][], total?: unknown[] }} RowGroup Numbers are written in full. */

/** @param {string} name @param {string[]} columns @param {RowGroup[]} groups */
export function tableView(name, columns, groups) {
  const sample = groups.flatMap(({ rows }) => rows)[0] ?? [];
  /** @param {unknown} value */
  const alignment = (value) => (typeof value === "number" ? "number" : "");
  /** @param {unknown[]} cells */
  const cellsView = (cells) =>
    cells.map(
      (cell) =>
        html`<td class=${alignment(cell)}>${typeof cell === "number" ? exact(cell) : cell}</td>`,
    );
  return html`<div class="scroll" tabindex="0" role="group" aria-label=${name}>
    <table>
      <thead><tr>${columns.map((column, index) => html`<th scope="col" class=${alignment(sample[index])}>${column}</th>`)}</tr></thead>
      ${groups.map(
        ({ title, rows, total }) => html`<tbody>
          ${title ? html`<tr><th scope="rowgroup" colspan=${columns.length}>${title}</th></tr>` : null}
          ${rows.map((row) => html`<tr>${cellsView(row)}</tr>`)}
          ${total ? html`<tr class="total">${cellsView(total)}</tr>` : null}
        </tbody>`,
      )}
    </table>
  </div>`;
}
