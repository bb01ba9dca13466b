// The disk worker's entry point under Node.

import { workerData } from "node:worker_threads";
import { serveThreads } from "../disk.js";
import { fileStore } from "./file-store.js";

serveThreads(workerData.mailbox, fileStore(workerData.spillFolder));
