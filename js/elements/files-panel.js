// The panel of <larder-files>: takes the learner's CSV files, and previews each with the line that reads it.

import { html } from "lit-html";
import { previewCsv, readableName } from "../state/csv-preview.js";
import { size } from "../state/format.js";
import { fileColumns } from "./completion.js";
import { CodeElement } from "./facade.js";
import { Panel } from "./panel.js";
import { own } from "./runtimes.js";
import { pickFile } from "./transfer.js";
import { tableView } from "./views/table.js";

/** @import { Preview, Sample } from "../state/csv-preview.js" */
/** @typedef {{ bytes: number, sample?: Sample, preview?: Preview, failure?: string }} Added */

const START = "from pyspark.sql import SparkSession\n\nspark = SparkSession.builder.getOrCreate()";
const SHOWN_COLUMNS = 30;

export class FilesPanel extends Panel {
  /** @type {Map<string, Added>} */
  #files = new Map();
  #cell;

  /** @param {import("./facade.js").LazyElement} element */
  constructor(element) {
    super(element);
    this.#cell = document.getElementById(element.getAttribute("for") ?? "");
    // Anywhere on the page, and ahead of the editor, which would paste the file's text.
    const hasFiles = (/** @type {DragEvent} */ event) =>
      event.dataTransfer?.types.includes("Files");
    addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
    const onDrop = (/** @type {DragEvent} */ event) => {
      if (!hasFiles(event)) return;
      event.preventDefault();
      event.stopPropagation();
      for (const file of event.dataTransfer?.files ?? []) this.#add(file);
      element.scrollIntoView({ block: "nearest" });
    };
    addEventListener("drop", onDrop, { capture: true });
  }

  /** @param {File} file */
  #add = async (file) => {
    const name = readableName(file.name);
    /** @type {Added} */
    const added = { bytes: file.size };
    this.#files.set(name, added);
    this.draw();
    try {
      added.preview = await previewCsv(name, file, (sample) => {
        added.sample = sample;
        this.draw();
      });
      own.addFile(name, file);
      fileColumns.set(name, added.preview.header);
    } catch (error) {
      added.failure = `The browser could not read this file: ${/** @type {Error} */ (error).message}`;
    }
    this.draw();
  };

  /** Adds to the cell, and so loses none of the learner's code. @param {string} line */
  #use(line) {
    const cell = this.#cell;
    if (!(cell instanceof CodeElement)) return;
    const kept = cell.drafts[0].edited ? [cell.code] : [];
    const start = kept.some((code) => code.includes("getOrCreate")) ? [] : [START];
    cell.code = [...kept, ...start, `df = ${line}\ndf.printSchema()\ndf.show(5)`].join("\n\n");
    cell.scrollIntoView({ block: "nearest" });
  }

  view() {
    return html`<div class="drop">
        <p><b>Drop a CSV file anywhere on this page</b>, or <button @click=${() => pickFile(".csv,.tsv,.txt", this.#add)}>choose a file</button></p>
        <p class="status">It can be several gigabytes. It is never uploaded, and you add it again after a reload.</p>
      </div>
      <div aria-live="polite">${[...this.#files].map(([name, added]) => this.#fileView(name, added))}</div>`;
  }

  /** @param {string} name @param {Added} added */
  #fileView(name, { bytes, sample, preview, failure }) {
    const warnings = failure ? [failure] : preview?.warnings;
    const cut = (/** @type {string[]} */ cells) =>
      cells.slice(0, SHOWN_COLUMNS).map((cell) => cell.slice(0, 80));
    return html`<div class="card file">
      <div class="bar top"><span class="side-name">${name}</span><span class="status">${warnings ? size(bytes) : "Looking through it…"}</span></div>
      ${warnings?.slice(0, 8).map((warning) => html`<p class="notice">${warning}</p>`)}
      ${sample ? html`<div class="section">${tableView(`First rows of ${name}`, cut(sample.header), [{ rows: sample.rows.map(cut) }])}</div>` : null}
      ${
        preview?.code
          ? html`<div class="bar"><code class="read-line">${preview.code}</code>
                <button class="primary" @click=${() => this.#use(preview.code)}>Use in the editor</button></div>`
          : null
      }
    </div>`;
  }
}
