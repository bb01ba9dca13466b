// Reads an added file without holding it. A large one is copied to the origin's private file system,
// whose handles read straight into the engine's heap, many times faster than a Blob can be read.

const COPIES = "larder-file-copies";
const PIECE_BYTES = 8 << 20;

const copiesFolder = async () =>
  (await navigator.storage.getDirectory()).getDirectoryHandle(COPIES, { create: true });

/** Removes the copies that are no longer in use. One whose handle is open cannot be removed. */
export async function sweepFileCopies() {
  try {
    const folder = /** @type {any} */ (await copiesFolder());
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

/**
 * @param {Blob} contents
 * @returns {Promise<import("../platform.js").ByteSource>}
 */
export async function openBlob(contents) {
  const reader = new /** @type {any} */ (self).FileReaderSync();
  const closer = new AbortController();
  /** @type {any} */
  let handle;
  const useCopy = async () => {
    handle = await copy(contents, closer.signal).catch(() => undefined);
  };
  return {
    size: contents.size,
    settled: contents.size > PIECE_BYTES ? useCopy() : undefined,
    close: () => closer.abort(),
    read(into, at) {
      if (handle?.read(into, { at }) === into.length) return;
      into.set(new Uint8Array(reader.readAsArrayBuffer(contents.slice(at, at + into.length))));
    },
  };
}
