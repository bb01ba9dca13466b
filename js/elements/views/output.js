// What a script printed and wrote, and what its CSV reads silently changed.

import { html } from "lit-html";
import { counted, exact, size } from "../../state/format.js";
import { download } from "../transfer.js";

/** @import { EngineEvent } from "../../protocol/types.js" */
/** @import { Shown } from "../code-panel.js" */

const MOST_FILES = 30;
/** Tables and plans are drawn with these, and must scroll instead of wrapping. */
const DRAWN = /\+-|\|--/;

/** @param {Shown} shown */
export function outputView({ run, label, files }) {
  if (!run) return null;
  const { output, error, stopped, log } = run;
  const pieces = output.map(
    ({ stream, text }) =>
      html`<span class="${stream} ${DRAWN.test(text) ? "drawn" : ""}">${text}</span>`,
  );
  const ending =
    error === null ? null : html`<span class=${stopped ? "stderr" : "error"}>${error}</span>`;
  const buttons = files.slice(0, MOST_FILES).map(
    (
      file,
    ) => html`<button @click=${async () => download(file.path.replaceAll("/", "_"), await file.read())}>
      ${file.path} (${size(file.size)})</button>`,
  );
  return html`<div class="output">
    ${output.length > 0 || ending ? html`<pre tabindex="0" role="group" aria-label="Output ${label}">${pieces}${ending}</pre>` : null}
    ${[...log.malformed.values()].map((event) => html`<p class="notice">${describeMalformed(event)}</p>`)}
    ${files.length > 0 ? html`<details class="written"><summary>Download ${counted(files.length, "written file")}</summary>${buttons}</details>` : null}
  </div>`;
}

/** @param {EngineEvent} event */
function describeMalformed({ path, nulled, dropped, fileLine, column, text }) {
  const losses = [
    nulled > 0 && `turned ${counted(nulled, "value")} into null`,
    dropped > 0 && `dropped ${counted(dropped, "row")}`,
  ];
  const where = [fileLine > 0 && `line ${exact(fileLine)}`, column && `column ${column}`]
    .filter(Boolean)
    .join(", ");
  const file = String(path).replace(/.*\//, "");
  return `Reading ${file}, Spark silently ${losses.filter(Boolean).join(" and ")} that did not fit the schema. The first is at ${where}: ${text}`;
}
