// Keeps Python's memory snapshot in the browser's cache storage. Losing it only costs a slow start.

/** @param {URL} folder The runtime folder, whose name changes with every build. */
const openCache = async (folder) => caches.open(`larder:${new URL("../..", folder)}:snapshot`);

/** @param {URL} folder */
export const loadSnapshot = (folder) =>
  openCache(folder)
    .then(async (cache) => (await cache.match(folder))?.blob())
    .catch(() => undefined);

/**
 * @param {URL} folder
 * @param {Blob} snapshot
 */
export const saveSnapshot = (folder, snapshot) =>
  openCache(folder)
    .then(async (cache) => {
      for (const older of await cache.keys()) await cache.delete(older);
      await cache.put(folder, new Response(snapshot));
    })
    .catch(() => {});
