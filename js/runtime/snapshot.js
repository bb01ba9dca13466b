// Python's memory snapshot as it is stored: Pyodide's header, then the heap without its long
// stretches of zeros, which are over half of it. A new heap has zeros there already.
// Each piece is two 32-bit words, its offset and length, and then its bytes.

const STRETCH_BYTES = 1 << 20;
const PIECE_HEAD_BYTES = 8;

/** @param {Uint8Array} bytes */
const viewOf = (bytes) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** The second word of Pyodide's header is its length. @param {Uint8Array} snapshot */
export const headerOf = (snapshot) => snapshot.subarray(0, viewOf(snapshot).getUint32(4, true));

/** @param {Uint8Array} snapshot As Pyodide made it. */
export function packSnapshot(snapshot) {
  const header = headerOf(snapshot);
  const heap = snapshot.subarray(header.length);
  const packed = new Uint8Array(
    snapshot.length + PIECE_HEAD_BYTES * Math.ceil(heap.length / STRETCH_BYTES),
  );
  packed.set(header);
  let end = header.length;
  for (let offset = 0; offset < heap.length; offset += STRETCH_BYTES) {
    const piece = heap.subarray(offset, offset + STRETCH_BYTES);
    if (isZeros(piece)) continue;
    viewOf(packed).setUint32(end, offset, true);
    viewOf(packed).setUint32(end + 4, piece.length, true);
    packed.set(piece, end + PIECE_HEAD_BYTES);
    end += PIECE_HEAD_BYTES + piece.length;
  }
  return packed.slice(0, end);
}

/**
 * Throws if the snapshot is cut short.
 * @param {Uint8Array} packed
 * @param {Uint8Array} heap Of a Pyodide that has not yet started Python.
 */
export function fillHeap(packed, heap) {
  const view = viewOf(packed);
  for (let at = headerOf(packed).length; at < packed.length;) {
    const [offset, length] = [view.getUint32(at, true), view.getUint32(at + 4, true)];
    at += PIECE_HEAD_BYTES + length;
    if (at > packed.length) throw new RangeError("The snapshot is cut short.");
    heap.set(packed.subarray(at - length, at), offset);
  }
}

/** @param {Uint8Array} bytes */
function isZeros(bytes) {
  const words = new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
  for (let index = 0; index < words.length; index++) if (words[index] !== 0) return false;
  return true;
}
