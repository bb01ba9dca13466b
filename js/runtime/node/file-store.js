// The disk tier under Node: temporary files, in a folder named after the process that owns them.

import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** @param {unknown} error */
const codeOf = (error) => /** @type {NodeJS.ErrnoException} */ (error).code;

/** @param {string} path */
export function removeFolder(path) {
  try {
    rmSync(path, { recursive: true, force: true, maxRetries: 3, retryDelay: 10 });
  } catch {
    // Another user's, or still being written. A later start sweeps it.
  }
}

/** @param {number} pid */
function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) !== "ESRCH";
  }
}

/** Sweeps away what dead processes left, and makes a folder unless the machine refuses one. */
export function createSpillFolder() {
  try {
    for (const name of readdirSync(tmpdir())) {
      const owner = /^larder-spill-(\d+)-\w{6}$/.exec(name)?.[1];
      if (owner && !isRunning(Number(owner))) removeFolder(join(tmpdir(), name));
    }
    return mkdtempSync(join(tmpdir(), `larder-spill-${process.pid}-`));
  } catch {
    return undefined;
  }
}

/**
 * @param {string | undefined} folder
 * @returns {import("../../protocol/types.js").ChunkStore}
 */
export function fileStore(folder) {
  return {
    open: async () => folder !== undefined,
    async write(file, chunk, bytes) {
      if (!folder) return "blocked";
      try {
        mkdirSync(`${folder}/${file}`, { recursive: true });
        writeFileSync(`${folder}/${file}/${chunk}`, new Uint8Array(bytes));
        return "ready";
      } catch (error) {
        return ["ENOSPC", "EDQUOT"].includes(codeOf(error) ?? "") ? "full" : "blocked";
      }
    },
    async read(file, chunk) {
      try {
        return new Uint8Array(readFileSync(`${folder}/${file}/${chunk}`)).buffer;
      } catch {
        return undefined;
      }
    },
    async remove(file) {
      if (folder) removeFolder(`${folder}/${file}`);
    },
  };
}
