// Lets Python open and stat the built-in Kiosko files in any working folder that lacks them.

import { createSourceFile, ERRNO } from "./source-file.js";

/** @import { FileSystem } from "./engine-files.js" */
/** @import { ByteSource } from "./platform.js" */

const HIDDEN_FOLDER = "/dev/kiosko";
const [O_WRITING, O_EXCLUSIVE, O_TRUNCATE] = [3, 128, 512];

/**
 * @param {FileSystem} fs
 * @param {(name: string) => ByteSource | undefined} findDataset
 */
export function showDatasets(fs, findDataset) {
  const { open, stat } = fs;
  fs.mkdirTree(HIDDEN_FOLDER);

  /** @param {string} path */
  function isMissing(path) {
    try {
      stat(path, true);
      return false;
    } catch (error) {
      return /** @type {any} */ (error).errno === ERRNO.ENOENT;
    }
  }

  /**
   * The hidden file that stands in for `path`, if one does.
   * @param {unknown} path
   */
  function standIn(path) {
    if (typeof path !== "string") return undefined;
    const name = path.replace(`${fs.cwd()}/`, "").replace(/^\.\//, "");
    const source = !name.includes("/") && isMissing(path) && findDataset(name);
    if (!source) return undefined;
    const hidden = `${HIDDEN_FOLDER}/${name}`;
    if (isMissing(hidden)) createSourceFile(fs, hidden, source);
    return hidden;
  }

  /** @type {(path: string, dontFollow?: boolean) => unknown} */
  fs.stat = (path, dontFollow) => stat(standIn(path) ?? path, dontFollow);

  /** @type {(path: string, flags: number, mode?: number) => unknown} */
  fs.open = (path, flags, mode) => {
    const hidden = flags & (O_TRUNCATE | O_EXCLUSIVE) ? undefined : standIn(path);
    if (hidden && !(flags & O_WRITING)) return open(hidden, flags, mode);
    // A script that appends to a built-in file, or changes part of it, gets its own copy.
    if (hidden) fs.writeFile(path, fs.readFile(hidden));
    return open(path, flags, mode);
  };
}
