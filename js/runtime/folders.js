// Each session's working folder, and the added files that appear in all of them.

import { createSourceFile, ERRNO } from "./source-file.js";

/** @import { EngineFiles, FileSystem } from "./engine-files.js" */
/** @import { ByteSource } from "./platform.js" */
/** @import { WrittenFile } from "../protocol/types.js" */

const LARGEST_WRITTEN_FILE = 2 ** 30;

export class Folders {
  /** @type {Map<string, string>} */
  #paths = new Map();
  /** @type {Map<string, ByteSource>} */
  #added = new Map();
  #fs;
  #files;
  #machineFolder;

  /**
   * @param {FileSystem} fs
   * @param {EngineFiles} files
   * @param {string} [machineFolder] A real folder for all sessions, in place of one each in memory.
   */
  constructor(fs, files, machineFolder) {
    this.#fs = fs;
    this.#files = files;
    this.#machineFolder = machineFolder;
    limitFilesInMemory(fs);
  }

  /** @param {string} session */
  enter(session) {
    const path = this.#machineFolder ?? this.#paths.get(session) ?? this.#create(session);
    this.#files.makeFolder(path);
    this.#fs.chdir(path);
  }

  /** @param {string} session */
  remove(session) {
    const path = this.#paths.get(session);
    this.#fs.chdir("/");
    if (path) this.#files.remove(path);
    this.#paths.delete(session);
  }

  /**
   * @param {string} name
   * @param {ByteSource} source
   */
  addFile(name, source) {
    this.removeFile(name);
    this.#added.set(name, source);
    for (const path of this.#paths.values()) {
      this.#files.makeFolder(path);
      this.#files.remove(`${path}/${name}`);
      createSourceFile(this.#fs, `${path}/${name}`, source);
    }
  }

  /** @param {string} name */
  added(name) {
    return this.#added.get(name);
  }

  /** @param {string} name */
  removeFile(name) {
    if (!this.#added.has(name)) return;
    for (const path of this.#paths.values()) this.#files.remove(`${path}/${name}`);
    this.#added.get(name)?.close?.();
    this.#added.delete(name);
  }

  /**
   * @param {string} session
   * @param {string} [under] Empty, or a relative path with a closing slash.
   * @returns {WrittenFile[]}
   */
  written(session, under = "") {
    const root = this.#paths.get(session);
    const names = (root && this.#files.list(`${root}/${under}`)) || [];
    return names.sort().flatMap((name) => {
      const path = under + name;
      const { node } = this.#fs.lookupPath(`${root}/${path}`, { follow: false });
      if (this.#fs.isDir(node.mode)) return this.written(session, `${path}/`);
      return this.#fs.isFile(node.mode) && !node.source ? [{ path, size: node.usedBytes }] : [];
    });
  }

  /**
   * @param {string} session
   * @param {string} path
   */
  read(session, path) {
    const fullPath = `${this.#paths.get(session)}/${path}`;
    if (this.#files.stat(fullPath).kind !== "file") throw new Error(`There is no file ${path}.`);
    return new Blob([this.#fs.readFile(fullPath)]);
  }

  /** @param {string} session */
  #create(session) {
    const safeName = session.replace(/[^\w-]/g, (other) => `.${other.charCodeAt(0)}.`);
    const path = `/work/s-${safeName}`;
    this.#paths.set(session, path);
    this.#files.makeFolder(path);
    for (const [name, source] of this.#added) createSourceFile(this.#fs, `${path}/${name}`, source);
    return path;
  }
}

/**
 * Makes an endless write fail as a full disk would, before it takes the tab's memory.
 * @param {FileSystem} fs
 */
function limitFilesInMemory(fs) {
  const { MEMFS } = fs.filesystems;
  const { expandFileStorage } = MEMFS;
  /** @type {(node: unknown, capacity: number) => void} */
  MEMFS.expandFileStorage = (node, capacity) => {
    if (capacity > LARGEST_WRITTEN_FILE) throw new fs.ErrnoError(ERRNO.ENOSPC);
    expandFileStorage(node, capacity);
  };
}
