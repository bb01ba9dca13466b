// The learner's own files, kept in the origin's private file system. Each has a folder with its
// contents and a record. The record is written last and deleted first, so a file is whole or absent.
// Tabs share a Web Lock on each folder that they read, and only a folder with neither goes.

const ROOT = "larder-files";
const [CONTENTS, RECORD] = ["contents", "record.json"];
const PIECE_BYTES = 16 << 20;

/** @typedef {{ name: string, added: number }} Label `added` is in milliseconds since 1970. */

/**
 * @typedef {object} KeptFile
 * @property {Label} label
 * @property {File} contents
 * @property {string[]} path Of the contents, from the root of the private file system.
 * @property {() => Promise<boolean>} isKept False once it has been forgotten, by any tab.
 * @property {() => Promise<void>} release Says that this tab will read it no more.
 */

export class KeptFiles {
  #guide;

  /** @param {string} guide Tells apart guides that share an origin. */
  constructor(guide) {
    this.#guide = encodeURIComponent(guide);
  }

  /** The latest file of each name, oldest first. None where storage is blocked. */
  async open() {
    this.#sweep();
    const records = await this.#records().catch(() => []);
    const latest = new Map(records.map((record) => [record.label.name, record]));
    const opened = latest
      .values()
      .map(async ({ folder, label }) => this.#describe(folder, label, await hold(folder.name)));
    // Another tab may have removed one meanwhile.
    return (await Promise.allSettled(opened)).flatMap((file) =>
      "value" in file ? file.value : [],
    );
  }

  /**
   * Copies a file in, in place of earlier ones of its name. If this rejects, they are still there.
   * @param {Label} label
   * @param {Blob} contents
   * @param {{ signal: AbortSignal, onProgress: (bytes: number) => void }} options
   */
  async keep(label, contents, options) {
    const id = crypto.randomUUID();
    const unlock = await hold(id);
    try {
      const folder = await (await this.#folder()).getDirectoryHandle(id, { create: true });
      await write(folder, CONTENTS, contents, options);
      const file = await this.#describe(folder, label, unlock);
      await write(folder, RECORD, new Blob([JSON.stringify({ version: 1, ...label })]));
      await this.forget({ ...label, added: label.added - 1 }).catch(() => {});
      return file;
    } catch (error) {
      await unlock();
      await this.#sweep();
      throw error;
    }
  }

  /**
   * Forgets a file and its earlier versions, but not a later one that another tab has added.
   * @param {Label} label
   */
  async forget({ name, added }) {
    for (const { folder, label } of await this.#records()) {
      if (label.name === name && label.added <= added)
        await folder.removeEntry(RECORD).catch(unlessMissing);
    }
    await this.#sweep();
  }

  /**
   * @param {FileSystemDirectoryHandle} folder
   * @param {Label} label
   * @param {() => Promise<unknown>} unlock
   * @returns {Promise<KeptFile>}
   */
  async #describe(folder, label, unlock) {
    return {
      label,
      contents: await read(folder, CONTENTS),
      path: [ROOT, this.#guide, folder.name, CONTENTS],
      isKept: () => recordText(folder).then(Boolean, () => false),
      release: () => unlock().then(() => this.#sweep()),
    };
  }

  async #folder() {
    const root = await navigator.storage.getDirectory();
    const guides = await root.getDirectoryHandle(ROOT, { create: true });
    return guides.getDirectoryHandle(this.#guide, { create: true });
  }

  /** Oldest first. Those of a later version are left out, and left alone. */
  async #records() {
    const records = [];
    for await (const folder of (await this.#folder()).values()) {
      if (!(folder instanceof FileSystemDirectoryHandle)) continue;
      const record = await recordText(folder)
        .then(JSON.parse)
        .catch(() => null);
      if (record?.version === 1 && typeof record.name === "string")
        records.push({ folder, label: { name: record.name, added: Number(record.added) } });
    }
    return records.sort((a, b) => a.label.added - b.label.added);
  }

  /** Frees the room of forgotten files and unfinished copies. */
  async #sweep() {
    try {
      const parent = await this.#folder();
      for await (const id of parent.keys()) {
        const remove = async (/** @type {Lock | null} */ lock) => {
          if (lock && !(await recordText(await parent.getDirectoryHandle(id))))
            await parent.removeEntry(id, { recursive: true });
        };
        await navigator.locks.request(lockName(id), { ifAvailable: true }, remove).catch(() => {});
      }
    } catch {
      // Storage is blocked, so there is nothing to free.
    }
  }
}

/** @param {string} id */
const lockName = (id) => `${ROOT}:${id}`;

/** @param {string} id @returns {Promise<() => Promise<unknown>>} Unlocks. */
async function hold(id) {
  const [held, done] = [Promise.withResolvers(), Promise.withResolvers()];
  const unlocked = navigator.locks.request(lockName(id), { mode: "shared" }, () => {
    held.resolve(null);
    return done.promise;
  });
  await Promise.race([held.promise, unlocked]);
  return () => {
    done.resolve(null);
    return unlocked;
  };
}

/** @param {DOMException} error */
function unlessMissing(error) {
  if (error.name !== "NotFoundError") throw error;
  return "";
}

/** @param {FileSystemDirectoryHandle} folder @param {string} name */
const read = async (folder, name) => (await folder.getFileHandle(name)).getFile();

/** Empty if there is no record. @param {FileSystemDirectoryHandle} folder */
const recordText = (folder) => read(folder, RECORD).then((file) => file.text(), unlessMissing);

/**
 * The file stays empty until all of it has been written.
 * @param {FileSystemDirectoryHandle} folder
 * @param {string} name
 * @param {Blob} contents
 * @param {{ signal?: AbortSignal, onProgress?: (bytes: number) => void }} [options]
 */
async function write(folder, name, contents, { signal, onProgress } = {}) {
  const stream = await (await folder.getFileHandle(name, { create: true })).createWritable();
  try {
    await stream.truncate(contents.size); // Fails at once if there is no room.
    for (let at = 0; at < contents.size; at += PIECE_BYTES) {
      onProgress?.(at);
      await stream.write(contents.slice(at, at + PIECE_BYTES));
      signal?.throwIfAborted();
    }
    await stream.close();
  } catch (error) {
    await stream.abort().catch(() => {});
    throw error;
  }
}
