// The panel of <larder-files>: takes the learner's CSV files, and previews each with the line that reads it.

import { html } from "lit-html";
import { size } from "../state/format.js";
import { CodeElement } from "./facade.js";
import { OwnFiles } from "./own-files.js";
import { Panel } from "./panel.js";
import { pickFile } from "./transfer.js";
import { tableView } from "./views/table.js";

/** @import { OwnFile } from "./own-files.js" */

const START = "from pyspark.sql import SparkSession\n\nspark = SparkSession.builder.getOrCreate()";
const SHOWN_COLUMNS = 30;
/** @type {Partial<Record<OwnFile["storage"], string>>} */
const NOT_KEPT = {
  full: "This file could not be kept, because the browser's storage has no room for it.",
  blocked: "This file could not be kept, because the browser does not let this page store it.",
  gone: "Another tab has removed or replaced this file.",
};

export class FilesPanel extends Panel {
  #files = new OwnFiles(this.drawSoon);
  #cell;

  /** @param {import("./facade.js").LazyElement} element */
  constructor(element) {
    super(element);
    this.#cell = document.getElementById(element.getAttribute("for") ?? "");
    /** Resolves once scripts can read the files of earlier visits. */
    this.restored = this.#files.restore();
    // Anywhere on the page, and ahead of the editor, which would paste the file's text.
    const hasFiles = (/** @type {DragEvent} */ event) =>
      event.dataTransfer?.types.includes("Files");
    addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
    const onDrop = (/** @type {DragEvent} */ event) => {
      if (!hasFiles(event)) return;
      event.preventDefault();
      event.stopPropagation();
      for (const file of event.dataTransfer?.files ?? []) this.#add(file);
      element.scrollIntoView({ block: "center" });
    };
    addEventListener("drop", onDrop, { capture: true });
  }

  /** @param {File} file */
  #add = (file) => this.restored.then(() => this.#files.add(file));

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
        <p class="status">It can be several gigabytes, and is never uploaded. This browser keeps a copy until you remove it, or close a private window. Export leaves it out.</p>
      </div>
      <div aria-live="polite">${this.#files.all.map((file) => this.#fileView(file))}</div>`;
  }

  /** @param {OwnFile} file */
  #fileView(file) {
    const { label, contents, storage, sample, preview, previewing, failure } = file;
    const { name } = label;
    const warnings = [storageWarning(file), failure, ...(preview?.warnings.slice(0, 8) ?? [])];
    const facts = [
      size(contents.size),
      storage === "copying" && "keeping a copy…",
      storage === "kept" && "kept in this browser",
      previewing && "looking through it…",
    ];
    const cut = (/** @type {string[]} */ cells) =>
      cells.slice(0, SHOWN_COLUMNS).map((cell) => cell.slice(0, 80));
    // Both buttons disappear when pressed, so the focus needs somewhere to go.
    const press = (/** @type {"preview" | "remove"} */ action) => () => {
      this.#files[action](file);
      this.focus(".drop button", { preventScroll: true });
    };
    return html`<div class="card file">
      <div class="bar top"><span class="side-name">${name}</span><span class="status">${facts.filter(Boolean).join(", ")}</span>
        ${preview || previewing ? null : html`<button aria-label="Preview ${name}" @click=${press("preview")}>Preview</button>`}
        <button aria-label="Remove ${name}" @click=${press("remove")}>Remove</button>
      </div>
      ${storage === "copying" ? html`<progress aria-label="Copying ${name}" .value=${(file.copiedBytes ?? 0) / (contents.size || 1)}></progress>` : null}
      ${warnings.filter(Boolean).map((warning) => html`<p class="notice">${warning}</p>`)}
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

/** @param {OwnFile} file */
function storageWarning({ storage, hidesEarlier }) {
  const afterwards =
    hidesEarlier && storage !== "gone" ? ", which brings back the earlier file of this name" : "";
  return (
    NOT_KEPT[storage] &&
    `${NOT_KEPT[storage]} Scripts here can read it until you reload${afterwards}.`
  );
}
