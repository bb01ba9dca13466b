// What a script printed and wrote, and what its CSV reads silently changed.

import { html } from "lit-html";
import { guard } from "lit-html/directives/guard.js";
import { counted, exact, size } from "../../state/format.js";
import { download } from "../transfer.js";

/** @import { EngineEvent } from "../../protocol/types.js" */
/** @import { Shown } from "../code-panel.js" */

const MOST_FILES = 30;
/** Whole lines up to 4,000 characters, or else one long line, such as a wide table's row. */
const PART = /.{1,4000}$|.{0,4000}\n|[^\n]{1,20000}\n?/gsu;
/** Tables and plans are drawn with these, and must scroll instead of wrapping. */
const DRAWN = /\+-|\|--/;

/** @param {Shown} shown */
export function outputView({ run, label, files }) {
  if (!run) return null;
  const { output, error, stopped, log } = run;
  const pieces = output.map((piece) => guard([piece.stream, piece.text], () => pieceView(piece)));
  const ending =
    error === null
      ? null
      : html`<pre class=${stopped ? "stderr" : "error"} tabindex="0" role="group" aria-label="Error ${label}">${inParts(error.trimEnd())}</pre>`;
  const buttons = files.slice(0, MOST_FILES).map(
    (
      file,
    ) => html`<button @click=${async () => download(file.path.replaceAll("/", "_"), await file.read())}>
      ${file.path} (${size(file.size)})</button>`,
  );
  return html`<div class="output">
    ${output.length > 0 ? html`<pre tabindex="0" role="group" aria-label="Output ${label}">${pieces}</pre>` : null}${ending}
    ${[...log.malformed.values()].map((event) => html`<p class="notice">${describeMalformed(event)}</p>`)}
    ${files.length > 0 ? html`<details class="written"><summary>Download ${counted(files.length, "written file")}</summary>${buttons}</details>` : null}
  </div>`;
}

/**
 * A long run of warnings is folded, so that it does not bury what the script printed. Larder's own
 * notices, such as that the output was cut, stay in view.
 * @param {{ stream: string, text: string }} piece
 */
function pieceView({ stream, text }) {
  const lines = stream === "stderr" ? text.trimEnd().split("\n") : [];
  const shown = text.startsWith("WARN ") ? 1 : 3;
  if (lines.length <= shown + 1) {
    return html`<span class="${stream} ${DRAWN.test(text) ? "drawn" : ""}">${inParts(text)}</span>`;
  }
  const first = lines.slice(0, shown);
  const { rest = [], notices = [] } = Object.groupBy(lines.slice(shown), (line) =>
    line.startsWith("Larder") ? "notices" : "rest",
  );
  const more = html`<details><summary>${counted(rest.length, "more line")}</summary>${inParts(rest.join("\n"))}</details>`;
  return html`<div class="stderr">${inParts(first.join("\n"))}${rest.length > 0 ? more : html`<br>`}${inParts(notices.join("\n"))}</div>`;
}

/**
 * Long text is cut into parts, so that the browser lays out only those in view.
 * @param {string} text
 */
function inParts(text) {
  const parts = text.match(PART) ?? [];
  if (parts.length <= 1) return text;
  return parts.map((part) => {
    const lines = Math.max(part.split("\n").length - 1, part.length / 100);
    return html`<span class="part" .style=${`contain-intrinsic-height:auto ${lines}lh`}>${part}</span>`;
  });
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
