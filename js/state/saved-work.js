// The learner's edits and progress. Each is a record of its own in Web Storage, which Python's worker
// cannot reach, so two tabs only ever meet on the one cell that both are editing.

/** @typedef {{ version: 1, code: string, base: string }} Edit `base` fingerprints the author's code. */
/** @typedef {{ version: 1, passed: boolean, answer?: number }} Progress */
/** @typedef {{ edit: Edit, progress: Progress }} Records */

const EXPORT_FORMAT = "larder-saved-work";
const RECORD_NAME = /^(edit|progress):/;

export class SavedWork {
  #storage;

  /**
   * @param {() => Storage} storage Called on each use, since merely asking for it can throw.
   * @param {string} guide Tells apart guides that share an origin.
   */
  constructor(storage, guide) {
    this.#storage = storage;
    this.prefix = `larder:${guide}:`;
  }

  /** @param {keyof Records} kind @param {string} id A page and an element, as `page#element`. */
  keyOf(kind, id) {
    return `${this.prefix}${kind}:${id}`;
  }

  /**
   * @template {keyof Records} Kind
   * @param {Kind} kind
   * @param {string} id
   * @returns {Records[Kind] | null}
   */
  read(kind, id) {
    try {
      const record = JSON.parse(this.#storage().getItem(this.keyOf(kind, id)) ?? "null");
      return isRecord(kind, record) ? record : null;
    } catch {
      return null;
    }
  }

  /**
   * @template {keyof Records} Kind
   * @param {Kind} kind
   * @param {string} id
   * @param {Omit<Records[Kind], "version"> | null} record Null removes it.
   * @returns {boolean} False if storage is full or blocked.
   */
  write(kind, id, record) {
    try {
      const key = this.keyOf(kind, id);
      if (record) this.#storage().setItem(key, JSON.stringify({ version: 1, ...record }));
      else this.#storage().removeItem(key);
      return true;
    } catch {
      return false;
    }
  }

  /** Every record, as the text of a file. */
  export() {
    const storage = this.#storage();
    const names = Array.from({ length: storage.length }, (_, index) => storage.key(index) ?? "")
      .filter((key) => key.startsWith(this.prefix))
      .map((key) => key.slice(this.prefix.length))
      .filter((name) => RECORD_NAME.test(name))
      .sort();
    const records = names
      .map((name) => [name, this.read(...splitName(name))])
      .filter(([, record]) => record);
    return JSON.stringify(
      { format: EXPORT_FORMAT, version: 1, records: Object.fromEntries(records) },
      null,
      2,
    );
  }

  /**
   * Adds the records of an exported file: all of them, or none.
   * @param {string} text
   * @param {(count: number) => boolean} mayReplace Asked if the file differs from edits saved here.
   * @returns {number} How many records were imported.
   */
  import(text, mayReplace) {
    const incoming = parseExport(text).map(([name, record]) => {
      const [kind, id] = splitName(name);
      return { kind, id, record, known: this.read(kind, id) };
    });
    const clashes = incoming.filter(
      ({ known, record }) => known && "code" in known && known.code !== record.code,
    );
    if (clashes.length > 0 && !mayReplace(clashes.length)) return 0;
    const wanted = incoming.filter(({ known }) => !(known && "passed" in known && known.passed));
    if (wanted.every(({ kind, id, record }) => this.write(kind, id, record)))
      return incoming.length;
    for (const { kind, id } of wanted) this.write(kind, id, null);
    for (const { kind, id, known } of wanted) this.write(kind, id, known);
    throw new Error("This browser has no room for the file's contents, so nothing was imported.");
  }
}

/** A short fingerprint (FNV-1a) of the author's code, to notice when it changes under an edit. @param {string} code */
export function fingerprint(code) {
  const bytes = new TextEncoder().encode(code);
  return (
    bytes.reduce((hash, byte) => Math.imul(hash ^ byte, 0x01000193), 0x811c9dc5) >>> 0
  ).toString(16);
}

/** @param {string} name @returns {[keyof Records, string]} */
function splitName(name) {
  return [name.startsWith("edit:") ? "edit" : "progress", name.replace(RECORD_NAME, "")];
}

/** @param {keyof Records} kind @param {any} record */
function isRecord(kind, record) {
  if (record?.version !== 1) return false;
  if (kind === "edit") return typeof record.code === "string" && typeof record.base === "string";
  return typeof record.passed === "boolean";
}

/** @param {string} text @returns {[string, any][]} */
function parseExport(text) {
  let file;
  try {
    file = JSON.parse(text);
  } catch {
    file = null;
  }
  if (file?.format !== EXPORT_FORMAT) throw new Error("That file is not saved work from Larder.");
  if (file.version !== 1)
    throw new Error("That file comes from a newer Larder. Update, then try again.");
  const records = Object.entries(file.records ?? {});
  const damaged = records.find(
    ([name, record]) => !RECORD_NAME.test(name) || !isRecord(splitName(name)[0], record),
  );
  if (damaged) throw new Error(`That file is damaged at "${damaged[0]}", so nothing was imported.`);
  return records;
}
