// The HTML of cells, comparisons, exercises and questions, which reads well before any script has loaded.

import { classHighlighter, highlightCode } from "@lezer/highlight";
import { parser } from "@lezer/python";
import { attributes, markup } from "./markup.js";

/** @import { Cell, Question } from "./fences.js" */
/** @import { Markup } from "./markup.js" */
/** @import { Recording } from "./record.js" */

/** @typedef {{ block: (text: string) => Markup, inline: (text: string) => Markup }} Prose */

/** @param {string} code @param {Record<string, string>} [extra] Attributes. */
export function pythonBlock(code, extra = {}) {
  /** @type {(Markup | string)[]} */
  const pieces = [];
  highlightCode(
    code,
    parser.parse(code),
    classHighlighter,
    (text, classes) =>
      pieces.push(
        /keyword|string|number|comment|bool/.test(classes)
          ? markup`<span class="${classes}">${text}</span>`
          : text,
      ),
    () => pieces.push("\n"),
  );
  return markup`<pre${attributes(extra)}><code>${pieces}</code></pre>`;
}

/**
 * @param {Cell} cell
 * @param {{ runs: Recording[], files: string, predicted: boolean, prose: Prose }} context
 */
export function cellBlock(cell, { runs, files, predicted, prose }) {
  const { kind, id, sources, solution, check } = cell;
  const tag = `larder-${kind === "setup" ? "cell" : kind}`;
  const settings = attributes({
    id,
    setup: kind === "setup",
    hidden: cell.hidden,
    fresh: cell.fresh,
    session: cell.session !== "default" && cell.session,
    needs: cell.needs.join(" "),
    files,
  });
  return markup`<div class="widget ${kind}"><${tag}${settings}>${[
    sources.map(({ code, label }) => pythonBlock(code, { "data-label": label })),
    runs.length > 0 && recordedOutput(cell, runs, predicted),
    cell.hints.map(
      (hint, index) => markup`<div slot="hint-${index + 1}">${prose.block(hint)}</div>`,
    ),
    solution && pythonBlock(solution.code, { slot: "solution" }),
    check && markup`<pre slot="check">${check.code}</pre>`,
  ]}</${tag}></div>\n`;
}

/** Closed if the reader is asked to predict it. @param {Cell} cell @param {Recording[]} runs @param {boolean} predicted */
function recordedOutput({ sources }, runs, predicted) {
  const outputs = runs.map(({ stdout, error }, index) => {
    const text = (stdout + (error ?? "")).trimEnd() || "(nothing printed)";
    const name = `Recorded output ${sources[index].label}`.trim();
    return markup`<pre tabindex="0" role="group" aria-label="${name}"><samp>${text}</samp></pre>`;
  });
  return markup`<details slot="recorded" class="recorded"${attributes({ open: !predicted })}><summary>Recorded output</summary><div>${outputs}</div></details>`;
}

/** @param {Question} question @param {Prose} prose */
export function questionBlock({ id, about, prompt, answers }, prose) {
  const choices = answers.map(
    ({ text, feedback, right }) => markup`
  <li${attributes({ "data-right": right })}><button type="button" aria-pressed="false">${prose.inline(text)}</button><template>${prose.inline(feedback)}</template></li>`,
  );
  return markup`<div class="question" role="group" aria-labelledby="${id}-prompt"${attributes({ id, "data-about": about })}>
<p class="eyebrow">${about ? "Predict, then run" : "Check yourself"}</p>
<div id="${id}-prompt">${prose.block(prompt)}</div>
<ul>${choices}</ul>
<div class="feedback" role="status"></div>
</div>\n`;
}
