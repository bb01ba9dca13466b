// The files that the learner has added: what scripts can read now, and whether it will outlast the tab.

import { previewCsv, readableName } from "../state/csv-preview.js";
import { KeptFiles } from "../state/kept-files.js";
import { fileColumns } from "./completion.js";
import { guideName } from "./location.js";
import { own } from "./runtimes.js";

/** @import { Preview, Sample } from "../state/csv-preview.js" */
/** @import { KeptFile, Label } from "../state/kept-files.js" */

/**
 * @typedef {object} OwnFile
 * @property {Label} label
 * @property {Blob} contents
 * @property {"copying" | "kept" | "full" | "blocked" | "gone"} storage `gone`: another tab has
 *   removed or replaced it.
 * @property {Promise<KeptFile | undefined>} kept
 * @property {AbortController} [copying]
 * @property {number} [copiedBytes]
 * @property {boolean} [hidesEarlier] An earlier file of its name is kept, unless this one is.
 * @property {boolean} [previewing]
 * @property {Sample} [sample]
 * @property {Preview} [preview]
 * @property {string} [failure]
 */

/** Enough of a file to find its column names. */
const HEADER_BYTES = 32 << 10;

export class OwnFiles {
  /** @type {Map<string, OwnFile>} */
  #files = new Map();
  #store = new KeptFiles(guideName);
  #otherTabs = new BroadcastChannel(`larder:${guideName}:files`);
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
    this.#otherTabs.onmessage = () => this.#noticeRemovals();
  }

  get all() {
    return [...this.#files.values()];
  }

  /** Resolves once scripts can read the files of earlier visits. */
  async restore() {
    for (const kept of await this.#store.open()) {
      const { label, contents } = kept;
      this.#offer({ label, contents, storage: "kept", kept: Promise.resolve(kept) });
    }
    this.#onChange();
  }

  /** @param {File} contents */
  async add(contents) {
    const name = readableName(contents.name);
    const earlier = this.#files.get(name);
    /** @type {OwnFile} */
    const file = {
      label: { name, added: Math.max(Date.now(), (earlier?.label.added ?? 0) + 1) },
      contents,
      storage: "copying",
      kept: Promise.resolve(undefined),
      hidesEarlier: earlier?.storage === "kept" || earlier?.hidesEarlier,
    };
    file.kept = this.#keep(file);
    this.#offer(file);
    if (earlier) this.#withdraw(earlier);
    await this.preview(file);
  }

  /** @param {OwnFile} file */
  async preview(file) {
    file.previewing = true;
    this.#onChange();
    try {
      file.preview = await previewCsv(file.label.name, file.contents, (sample) => {
        file.sample = sample;
        this.#onChange();
      });
    } catch (error) {
      file.failure = `The browser could not read this file: ${/** @type {Error} */ (error).message}`;
    }
    file.previewing = false;
    this.#onChange();
  }

  /** @param {OwnFile} file */
  async remove(file) {
    file.copying?.abort();
    await file.kept;
    try {
      await this.#store.forget(file.label);
    } catch (error) {
      if (file.storage === "kept") {
        file.failure = `The browser could not remove this file: ${/** @type {Error} */ (error).message}`;
        return this.#onChange();
      }
    }
    this.#otherTabs.postMessage("changed");
    if (this.#files.get(file.label.name) !== file) return;
    this.#files.delete(file.label.name);
    fileColumns.delete(file.label.name);
    this.#onChange();
    await own.removeFile(file.label.name);
    await this.#withdraw(file);
  }

  /** @param {OwnFile} file */
  #offer(file) {
    const { name } = file.label;
    this.#files.set(name, file);
    const path = file.kept.then((kept) => kept?.path);
    own.addFile(name, file.contents, path);
    previewCsv(name, file.contents.slice(0, HEADER_BYTES)).then(
      ({ header }) => this.#files.get(name) === file && fileColumns.set(name, header),
      () => {},
    );
  }

  /** Lets its room be freed, once a script that may be reading it has ended. @param {OwnFile} file */
  async #withdraw(file) {
    file.copying?.abort();
    const kept = await file.kept;
    await own.runtime.idle();
    await kept?.release();
  }

  /** @param {OwnFile} file */
  async #keep(file) {
    file.copying = new AbortController();
    try {
      const kept = await this.#store.keep(file.label, file.contents, {
        signal: file.copying.signal,
        onProgress: (bytes) => {
          file.copiedBytes = bytes;
          this.#onChange();
        },
      });
      file.storage = "kept";
      this.#otherTabs.postMessage("changed");
      return kept;
    } catch (error) {
      file.storage =
        /** @type {Error} */ (error).name === "QuotaExceededError" ? "full" : "blocked";
      return undefined;
    } finally {
      this.#onChange();
    }
  }

  async #noticeRemovals() {
    for (const file of this.all.filter(({ storage }) => storage === "kept")) {
      if (!(await (await file.kept)?.isKept())) file.storage = "gone";
    }
    this.#onChange();
  }
}
