// Shows a ByteSource in Python's file system as a read-only file.

/** @import { FileSystem } from "./engine-files.js" */
/** @import { ByteSource } from "./platform.js" */

export const ERRNO = { EACCES: 2, EINVAL: 28, EIO: 29, ENOENT: 44, ENOSPC: 51 };
const [SEEK_CURRENT, SEEK_END] = [1, 2];

/**
 * @param {FileSystem} fs
 * @param {string} path
 * @param {ByteSource} source
 */
export function createSourceFile(fs, path, source) {
  const node = fs.create(path, 0o444);
  const stored = node.node_ops;
  const refuse = () => {
    throw new fs.ErrnoError(ERRNO.EACCES);
  };
  node.source = source;
  node.node_ops = {
    getattr: () => ({ ...stored.getattr(node), size: source.size }),
    setattr: refuse,
  };
  node.stream_ops = {
    write: refuse,
    /** @type {(stream: any, offset: number, whence: number) => number} */
    llseek(stream, offset, whence) {
      const base = { [SEEK_CURRENT]: stream.position, [SEEK_END]: source.size }[whence] ?? 0;
      if (base + offset < 0) throw new fs.ErrnoError(ERRNO.EINVAL);
      return base + offset;
    },
    /** @type {(stream: any, into: Int8Array, at: number, wanted: number, from: number) => number} */
    read(_stream, into, at, wanted, from) {
      const length = Math.min(wanted, source.size - from);
      if (length <= 0) return 0;
      try {
        source.read(new Uint8Array(into.buffer, into.byteOffset + at, length), from);
      } catch {
        throw new fs.ErrnoError(ERRNO.EIO); // Such as a file that has changed since it was added.
      }
      return length;
    },
  };
}
