// Carries the pool threads' disk requests from shared memory to the storage worker's port.

import { remoteStore, serveThreads } from "../disk.js";

self.onmessage = ({ data: mailbox, ports: [storagePort] }) => {
  self.postMessage("serving");
  serveThreads(mailbox, remoteStore(storagePort));
};
self.postMessage("loaded");
