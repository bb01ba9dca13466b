// Replaces `{{cell.source_bytes}}` in prose with the figure that the cell's recorded run gave.

import { exact, size } from "../state/format.js";
import { GuideError } from "./guide-error.js";
import { markup } from "./markup.js";

/** @import { Position } from "./guide-error.js" */
/** @import { Recordings } from "./record.js" */
/** @import { Page } from "./source.js" */

export const FIGURE = /\{\{\s*([\w.[\]-]+)(\s+rounded)?\s*\}\}/g;

/**
 * @param {string} reference Such as `reports[1].actions[0].source_bytes`.
 * @param {{ rounded: boolean, page: Page, recordings: Recordings | null, position: Position }} context
 */
export function figure(reference, { rounded, page, recordings, position }) {
  const [id, ...names] = reference.split(/[.[\]]+/).filter(Boolean);
  const cell = page.cells.find(
    (other) => other.id === id && ["cell", "compare"].includes(other.kind),
  );
  if (!cell)
    throw new GuideError(
      position,
      `{{${reference}}} names "${id}", but no cell or comparison has that id.`,
    );
  if (!recordings) return markup`…`;

  const runs = recordings.runs.get(cell) ?? [];
  /** @type {any} */
  let value = cell.kind === "compare" ? runs : runs[0];
  for (const name of names) {
    if (!Object.hasOwn(Object(value), name)) {
      throw new GuideError(
        position,
        `{{${reference}}} has no "${name}". There is: ${Object.keys(Object(value)).join(", ") || "nothing"}.`,
      );
    }
    value = value[name];
  }
  if (typeof value === "object")
    throw new GuideError(position, `{{${reference}}} is not a single figure.`);
  const text = typeof value === "number" ? (rounded ? size : exact)(value) : String(value).trim();
  return markup`<data class="figure" value="${String(value)}" title="Recorded from a run when this guide was built">${text}</data>`;
}
