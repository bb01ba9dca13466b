// Reads an added file without holding it. Where it can, it reads a copy in the origin's private file
// system, whose handles read straight into the engine's heap, many times faster than a Blob can be read.

const COPIES = "larder-file-copies";
const PIECE_BYTES = 8 << 20;

const copiesFolder = async () =>
  (await navigator.storage.getDirectory()).getDirectoryHandle(COPIES, { create: true });

/** Removes the temporary copies that are no longer in use. One whose handle is open cannot be removed. */
export async function sweepFileCopies() {
  try {
    const folder = await copiesFolder();
    for await (const name of folder.keys()) folder.removeEntry(name).catch(() => {});
  } catch {
    // There is no private file system here.
  }
}

/**
 * Rejects where there is no private file system, or too little room in it.
 * @param {Blob} contents
 * @param {AbortSignal} closed Closes the copy.
 */
async function copy(contents, closed) {
  const file = await (await copiesFolder()).getFileHandle(crypto.randomUUID(), { create: true });
  const handle = await /** @type {any} */ (file).createSyncAccessHandle();
  const discard = () => {
    handle.close();
    sweepFileCopies();
  };
  try {
    closed.throwIfAborted();
    closed.onabort = discard;
    handle.truncate(contents.size);
    for (let at = 0; at < contents.size; at += PIECE_BYTES) {
      const piece = await contents.slice(at, at + PIECE_BYTES).arrayBuffer();
      if (handle.write(piece, { at }) !== piece.byteLength) throw new Error("A short write.");
    }
    return handle;
  } catch (error) {
    discard();
    throw error;
  }
}

/** @param {string[]} path From the root of the private file system. */
async function fileAt(path) {
  let folder = await navigator.storage.getDirectory();
  for (const name of path.slice(0, -1)) folder = await folder.getDirectoryHandle(name);
  return folder.getFileHandle(path[path.length - 1]);
}

/**
 * @param {Blob} original
 * @returns {Promise<import("../platform.js").ByteSource>}
 */
export async function openBlob(original) {
  const reader = new /** @type {any} */ (self).FileReaderSync();
  const closer = new AbortController();
  let contents = original;
  /** @type {any} */
  let handle;
  return {
    size: contents.size,
    async useCopy(path) {
      const file = await fileAt(path);
      contents = await file.getFile();
      // A browser without this mode gives the handle to one tab, and the others read the Blob.
      handle = await /** @type {any} */ (file).createSyncAccessHandle({ mode: "read-only" });
      closer.signal.onabort = () => handle.close();
    },
    async makeCopy() {
      if (contents.size > PIECE_BYTES) handle = await copy(contents, closer.signal);
    },
    close: () => closer.abort(),
    read(into, at) {
      if (handle?.read(into, { at }) === into.length) return;
      into.set(new Uint8Array(reader.readAsArrayBuffer(contents.slice(at, at + into.length))));
    },
  };
}
