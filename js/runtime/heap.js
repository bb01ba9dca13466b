// Views of the engine's memory, which may have grown since the last look.

/**
 * @param {WebAssembly.Memory} memory
 * @param {number} pointer As WebAssembly passes it: negative above 2 GiB.
 * @param {number} length
 */
export function heapBytes(memory, pointer, length) {
  const start = pointer >>> 0;
  // Growth by another thread reaches this one's `buffer` late; growing by nothing fetches it.
  if (start + length > memory.buffer.byteLength) memory.grow(0);
  return new Uint8Array(memory.buffer, start, length);
}

const decoder = new TextDecoder();

/**
 * @param {WebAssembly.Memory} memory
 * @param {number} pointer
 * @param {number} [length] Up to the terminator if left out.
 */
export function heapText(memory, pointer, length) {
  heapBytes(memory, pointer, 1);
  length ??= new Uint8Array(memory.buffer, pointer >>> 0).indexOf(0);
  return decoder.decode(heapBytes(memory, pointer, length).slice());
}
