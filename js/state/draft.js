// A script as the learner has edited it, beside the author's original.

import { fingerprint } from "./saved-work.js";

/** @import { SavedWork } from "./saved-work.js" */

export class Draft {
  code = "";
  original = "";
  /** The author has changed the original since the edit was made. */
  outdated = false;
  /** Storage is full or blocked, so the edit will not survive a reload. */
  unsaved = false;
  onChange = () => {};

  #home;

  /**
   * @param {string} original
   * @param {{ work: SavedWork, id: string } | null} home Where its edit is kept, if anywhere.
   */
  constructor(original, home) {
    this.#home = home;
    this.rebase(original);
  }

  get edited() {
    return this.code !== this.original;
  }

  /** Takes a new original, and any edit that is saved for it. @param {string} original */
  rebase(original) {
    this.original = original;
    const edit = this.#home?.work.read("edit", this.#home.id);
    this.code = edit?.code ?? original;
    this.outdated = this.edited && edit?.base !== fingerprint(original);
    this.onChange();
  }

  /** Follows another tab's write to storage, unless that would lose an unsaved edit. @param {string | null} key */
  follow(key) {
    if (!this.unsaved && key === this.#home?.work.keyOf("edit", this.#home.id))
      this.rebase(this.original);
  }

  /** @param {string} code */
  edit(code) {
    this.code = code;
    this.outdated = false;
    const record = this.edited ? { code, base: fingerprint(this.original) } : null;
    this.unsaved = this.#home?.work.write("edit", this.#home.id, record) === false && this.edited;
    this.onChange();
  }
}
