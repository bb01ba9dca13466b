// Performs the disk requests that wasm/engine/entry/wasm_disk.c leaves in its mailbox.

import { openChannel } from "../protocol/channel.js";
import { heapBytes } from "./heap.js";

/** @import { ChunkStore } from "../protocol/types.js" */

/** @typedef {{ memory: WebAssembly.Memory, address: number }} Mailbox */

const [PENDING, OPERATION, FILE, CHUNK, POINTER, LENGTH, STATUS, LAST_WRITE] = Array(8).keys();
const [WRITE, READ] = [0, 1];
const STATUSES = /** @type {const} */ (["ready", "full", "blocked", "missing"]);

/** @param {Mailbox} mailbox */
const wordsOf = ({ memory, address }) => new Int32Array(memory.buffer, address, 8);

/**
 * @param {Mailbox} mailbox
 * @param {ChunkStore} store
 * @returns {Promise<(typeof STATUSES)[number]>}
 */
async function perform(mailbox, store) {
  const request = wordsOf(mailbox).slice();
  const [file, chunk] = [request[FILE], request[CHUNK]];
  const bytes = () => heapBytes(mailbox.memory, request[POINTER], request[LENGTH]);
  if (request[OPERATION] === WRITE) return store.write(file, chunk, bytes().slice().buffer);
  if (request[OPERATION] === READ) {
    const stored = await store.read(file, chunk);
    if (stored?.byteLength !== request[LENGTH]) return "missing";
    bytes().set(new Uint8Array(stored));
  } else {
    await store.remove(file);
  }
  return "ready";
}

/**
 * @param {Mailbox} mailbox
 * @param {ChunkStore} store
 */
export async function serveRequest(mailbox, store) {
  const status = await perform(mailbox, store).catch(() => /** @type {const} */ ("blocked"));
  wordsOf(mailbox)[STATUS] = STATUSES.indexOf(status);
}

/**
 * Serves pool threads for as long as the worker lives, blocking it between requests.
 * @param {Mailbox} mailbox
 * @param {ChunkStore} store
 */
export async function serveThreads(mailbox, store) {
  const words = wordsOf(mailbox);
  for (;;) {
    while (Atomics.load(words, PENDING) === 0) Atomics.wait(words, PENDING, 0);
    await serveRequest(mailbox, store);
    Atomics.store(words, PENDING, 0);
    Atomics.notify(words, PENDING);
  }
}

/** @param {Mailbox} mailbox */
export const lastWriteWasFull = (mailbox) => STATUSES[wordsOf(mailbox)[LAST_WRITE]] === "full";

/**
 * The store that another worker serves on `port`.
 * @param {MessagePort} port
 * @returns {ChunkStore}
 */
export function remoteStore(port) {
  const { call } = openChannel(port);
  return {
    open: () => call("open"),
    write: (file, chunk, bytes) => call("write", file, chunk, bytes),
    read: (file, chunk) => call("read", file, chunk),
    remove: (file) => call("remove", file),
  };
}
