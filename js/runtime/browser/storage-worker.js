// Owns one runtime's disk tier: an IndexedDB database, guarded by a Web Lock of the same name.
// No script runs here, so this worker has the site's origin even when Python is sandboxed.

import { deleteDB, openDB } from "idb";
import { openChannel } from "../../protocol/channel.js";
import { sweepFileCopies } from "./blob-source.js";

const PREFIX = "larder-spill-";
const CHUNKS = "chunks";
const databaseName = PREFIX + crypto.getRandomValues(new Uint32Array(2)).join("-");

/** @type {import("idb").IDBPDatabase | undefined} */
let database;

/** Deletes the databases of tabs that have closed or crashed. */
async function sweep() {
  for (const { name } of await indexedDB.databases()) {
    if (!name?.startsWith(PREFIX)) continue;
    await navigator.locks.request(name, { ifAvailable: true }, (lock) => lock && deleteDB(name));
  }
}

async function open() {
  await new Promise((held, refused) => {
    navigator.locks.request(databaseName, () => new Promise(() => held(true))).catch(refused);
  });
  sweep().catch(() => {});
  sweepFileCopies();
  await connect();
}

/** Opens the database, again if the learner has cleared the site's data. */
async function connect() {
  const forget = () => {
    database?.close();
    database = undefined;
  };
  database ??= await openDB(databaseName, 1, {
    upgrade: (created) => created.createObjectStore(CHUNKS),
    blocking: forget,
    terminated: forget,
  });
  return database;
}

/** @param {(chunks: any) => Promise<unknown>} change */
async function commit(change) {
  const transaction = (await connect()).transaction(CHUNKS, "readwrite", { durability: "relaxed" });
  // A full quota may show only when the transaction ends.
  await Promise.all([change(transaction.store), transaction.done]);
}

/** @type {import("../../protocol/types.js").ChunkStore} */
const store = {
  open: () =>
    open().then(
      () => true,
      () => false,
    ),
  write: (file, chunk, bytes) =>
    commit((chunks) => chunks.put(bytes, [file, chunk])).then(
      () => "ready",
      (error) => (error?.name === "QuotaExceededError" ? "full" : "blocked"),
    ),
  read: async (file, chunk) => database?.get(CHUNKS, [file, chunk]).catch(() => undefined),
  remove: (file) =>
    commit((chunks) => chunks.delete(IDBKeyRange.bound([file], [file, Infinity]))).catch(() => {}),
};

self.onmessage = ({ ports: [port] }) => {
  const channel = openChannel(port, store);
  // The next message says that the runtime has ended.
  self.onmessage = async () => {
    channel.close();
    if (database) await deleteDB(databaseName).catch(() => {});
    self.close();
  };
};
