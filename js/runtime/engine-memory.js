// Reserves the engine's heap, settling for less where the device refuses.

const PAGES_PER_MIB = 16;
const INITIAL_MIB = 16; // INITIAL_MEMORY in wasm/Makefile
const SMALLEST_MIB = 256;

/**
 * @param {number} wantedMiB
 * @param {boolean} wantShared
 * @returns {{ memory: WebAssembly.Memory, maximumBytes: number, shared: boolean }}
 */
export function reserveMemory(wantedMiB, wantShared) {
  for (const shared of wantShared ? [true, false] : [false]) {
    for (let mib = Math.max(wantedMiB, SMALLEST_MIB); mib >= SMALLEST_MIB; mib >>= 1) {
      try {
        const memory = new WebAssembly.Memory({
          initial: INITIAL_MIB * PAGES_PER_MIB,
          maximum: mib * PAGES_PER_MIB,
          shared,
        });
        return { memory, maximumBytes: mib * 2 ** 20, shared };
      } catch {
        // Browsers differ in what they throw.
      }
    }
  }
  throw new Error("the browser has no memory to spare. Close some tabs and try again.");
}
