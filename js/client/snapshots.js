// Keeps Python's memory snapshot in the browser's cache storage. Losing it only costs a slow start.

export class Snapshots {
  #folder;
  /** @type {ArrayBuffer | undefined} Serves restarts until it is stored, or where storage is blocked. */
  #unstored;

  /** @param {URL} folder The runtime folder, whose name changes with every build. */
  constructor(folder) {
    this.#folder = folder;
  }

  async load() {
    try {
      if (this.#unstored) return this.#unstored.slice();
      const stored = await (await this.#cache()).match(this.#folder);
      return await stored?.arrayBuffer();
    } catch {
      return undefined;
    }
  }

  /** @param {ArrayBuffer} snapshot */
  async save(snapshot) {
    this.#unstored = snapshot;
    try {
      const cache = await this.#cache();
      for (const older of await cache.keys()) await cache.delete(older);
      await cache.put(this.#folder, new Response(snapshot));
      this.#unstored = undefined;
    } catch {
      // It stays in memory.
    }
  }

  #cache() {
    return caches.open(`larder:${new URL("../..", this.#folder)}:snapshot`);
  }
}
