// The values that pass between a page and the runtime.

/**
 * An event of docs/protocol.md.
 * @typedef {{ type: string } & Record<string, any>} EngineEvent
 */

/**
 * @typedef {object} RunResult
 * @property {string} stdout
 * @property {string} stderr Warnings and notices, as well as what the script wrote there.
 * @property {string | null} error A traceback, or why the run ended early.
 * @property {number | null} errorLine
 * @property {boolean} stopped The run was ended by Stop.
 * @property {boolean} stateLost The worker had to be ended, and took every session with it.
 */

/** @typedef {"stdout" | "stderr"} StreamName */

/**
 * What a started runtime has to work with.
 * @typedef {object} Capabilities
 * @property {number} threads Pool threads; 0 in the build without threads.
 * @property {number} memoryBytes The most that the engine may allocate.
 * @property {StorageState} storage
 */

/**
 * Whether blocks can spill. `blocked`: the browser refuses storage here. `unreachable`: it has
 * neither threads nor JSPI. `full`: the last write exceeded the quota.
 * @typedef {"ready" | "blocked" | "unreachable" | "full"} StorageState
 */

/**
 * A file in a session's folder.
 * @typedef {{ path: string, size: number }} WrittenFile
 */

/**
 * What the worker does for its client. Calls are served one at a time, except for `stop`.
 * @typedef {object} WorkerApi
 * @property {() => Capabilities} start
 * @property {(request: RunRequest) => RunOutcome} run
 * @property {(run: number) => void} stop
 * @property {(session: string) => void} closeSession
 * @property {(name: string, contents: Blob) => void} addFile
 * @property {(name: string, path: string[]) => void} useCopy See ByteSource.
 * @property {(name: string) => void} makeCopy
 * @property {(name: string) => void} removeFile
 * @property {(session: string) => WrittenFile[]} listFiles
 * @property {(session: string, path: string) => Blob} readFile
 * @property {(name: string, offset: number, length: number) => Uint8Array} readDataset
 */

/** @typedef {{ id: number, session: string, code: string, name: string }} RunRequest */
/** @typedef {Pick<RunResult, "error" | "errorLine" | "stopped">} RunOutcome */

/**
 * What the worker tells its client.
 * @typedef {object} ClientApi
 * @property {(stream: StreamName, text: string) => void} output
 * @property {(json: string) => void} events
 * @property {(name: string) => Promise<ArrayBuffer>} addedBytes For a worker that cannot read Blobs.
 * @property {(state: StorageState) => void} storage
 * @property {(reason: string) => void} crashed
 */

/**
 * What a browser's worker gets from the page that launched it, until it calls `started`.
 * @typedef {object} SupplierApi
 * @property {(name: string, asBytes: boolean) => Promise<Blob | ArrayBuffer>} asset
 * @property {(name: string) => Promise<void>} postModule Posts `{ name, module }` to the worker
 *   itself, which more browsers can do than a port. It cannot reach one in a sandbox.
 * @property {(asBytes: boolean) => Promise<Blob | ArrayBuffer | undefined>} loadSnapshot
 * @property {(snapshot: ArrayBuffer) => void} saveSnapshot
 * @property {() => void} started
 */

/**
 * Where spilled chunks are kept. No method rejects.
 * @typedef {object} ChunkStore
 * @property {() => Promise<boolean>} open False if storage is blocked.
 * @property {(file: number, chunk: number, bytes: ArrayBuffer) => Promise<WriteResult>} write
 * @property {(file: number, chunk: number) => Promise<ArrayBuffer | undefined>} read
 * @property {(file: number) => Promise<void>} remove
 */

/** @typedef {"ready" | "full" | "blocked"} WriteResult */

export {};
