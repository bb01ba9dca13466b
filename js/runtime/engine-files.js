// The file operations of host.h, on Python's file system, so that both see the same files.

/** @typedef {any} FileSystem Emscripten's FS object. */

/**
 * @template T
 * @param {T} failed
 * @param {() => T} operation
 */
function attempt(failed, operation) {
  try {
    return operation();
  } catch {
    return failed;
  }
}

export class EngineFiles {
  #fs;

  /** @param {FileSystem} fs */
  constructor(fs) {
    // A copy, because datasets.js goes on to replace some functions, and the engine reads the
    // built-in files itself.
    this.#fs = { ...fs };
  }

  /**
   * @param {string} path
   * @returns {{ kind: "missing" | "file" | "folder", size: number, modifiedMs: number }}
   */
  stat(path) {
    const stat = attempt(undefined, () => this.#fs.stat(path));
    if (!stat) return { kind: "missing", size: 0, modifiedMs: 0 };
    const kind = this.#fs.isDir(stat.mode) ? "folder" : "file";
    return { kind, size: stat.size, modifiedMs: Number(stat.mtime) };
  }

  /**
   * @param {string} path
   * @returns {string[] | undefined}
   */
  list(path) {
    /** @param {string} name */
    const isEntry = (name) => name !== "." && name !== "..";
    return attempt(undefined, () => this.#fs.readdir(path).filter(isEntry));
  }

  /** @param {string} path */
  makeFolder(path) {
    attempt(undefined, () => this.#fs.mkdirTree(path));
    return this.stat(path).kind === "folder";
  }

  /**
   * Removes a link, never what it points to.
   * @param {string} path
   * @returns {boolean}
   */
  remove(path) {
    return attempt(false, () => {
      if (this.#fs.isDir(this.#fs.stat(path, true).mode)) {
        for (const name of this.list(path) ?? []) this.remove(`${path}/${name}`);
        this.#fs.rmdir(path);
      } else {
        this.#fs.unlink(path);
      }
      return true;
    });
  }

  /**
   * @param {string} path
   * @param {number} offset
   * @param {Uint8Array} into
   * @returns {number} The bytes read, or -1.
   */
  read(path, offset, into) {
    return this.#transfer(path, "r", into.length, (stream, done) =>
      this.#fs.read(stream, into, done, into.length - done, offset + done),
    );
  }

  /**
   * @param {string} path
   * @param {Uint8Array} bytes
   */
  append(path, bytes) {
    const written = this.#transfer(path, "a", bytes.length, (stream, done) =>
      this.#fs.write(stream, bytes, done, bytes.length - done),
    );
    return written === bytes.length;
  }

  /**
   * @param {string} path
   * @param {"r" | "a"} mode
   * @param {number} length
   * @param {(stream: unknown, done: number) => number} step
   */
  #transfer(path, mode, length, step) {
    return attempt(-1, () => {
      const stream = this.#fs.open(path, mode);
      try {
        let done = 0;
        for (let moved = 1; moved > 0 && done < length; done += moved) moved = step(stream, done);
        return done;
      } finally {
        this.#fs.close(stream);
      }
    });
  }
}
