// Keeps Python's memory snapshot in the browser's cache storage. Losing it only costs a slow start.

export class Snapshots {
  #folder;
  /** @type {Blob | undefined} Serves restarts until it is stored, or where storage is blocked. */
  #unstored;

  /** @param {URL} folder The runtime folder, whose name changes with every build. */
  constructor(folder) {
    this.#folder = folder;
  }

  async load() {
    try {
      return this.#unstored ?? (await (await (await this.#cache()).match(this.#folder))?.blob());
    } catch {
      return undefined;
    }
  }

  /** @param {ArrayBuffer} snapshot */
  async save(snapshot) {
    this.#unstored = new Blob([snapshot]);
    try {
      const cache = await this.#cache();
      for (const older of await cache.keys()) await cache.delete(older);
      await cache.put(this.#folder, new Response(this.#unstored));
      this.#unstored = undefined;
    } catch {
      // It stays in memory.
    }
  }

  #cache() {
    return caches.open(`larder:${new URL("../..", this.#folder)}:snapshot`);
  }
}
