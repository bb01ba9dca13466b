// Keeps Python's memory snapshots in the user's cache folder. Losing one only costs a slow start.

import { randomUUID } from "node:crypto";
import * as fs from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";

const KEPT = 6;

/** @param {string} folder */
async function removeOldest(folder) {
  const paths = (await fs.readdir(folder)).map((name) => join(folder, name));
  const dated = await Promise.all(paths.map(async (path) => ({ path, ...(await fs.stat(path)) })));
  dated.sort((a, b) => b.mtimeMs - a.mtimeMs);
  for (const { path } of dated.slice(KEPT)) await fs.rm(path);
}

/**
 * @param {string} build Names the Python files that the snapshot belongs to.
 * @returns {Pick<import("../platform.js").Platform, "loadSnapshot" | "saveSnapshot">}
 */
export function snapshotStore(build) {
  const folder = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "larder/snapshots");
  const path = join(folder, build);

  /** @param {Uint8Array} snapshot */
  async function save(snapshot) {
    const partial = `${path}.${randomUUID()}`;
    await fs.mkdir(folder, { recursive: true });
    await fs.writeFile(partial, snapshot);
    await fs.rename(partial, path);
    await removeOldest(folder);
  }

  return {
    loadSnapshot: () => fs.readFile(path).catch(() => undefined),
    saveSnapshot: (snapshot) => save(snapshot).catch(() => {}),
  };
}
