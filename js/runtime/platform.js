// What the worker needs from its surroundings. browser/ and node/ each supply one.

/** @import { Mailbox } from "./disk.js" */
/** @import { ChunkStore } from "../protocol/types.js" */

/** @typedef {"threads" | "single"} EngineBuild */

/**
 * A file whose bytes are kept somewhere other than Python's file system.
 * @typedef {object} ByteSource
 * @property {number} size
 * @property {(into: Uint8Array, offset: number) => void} read Fills `into`, which is within size.
 * @property {(path: string[]) => Promise<void>} [useCopy] Reads from now on from a copy that is
 *   already in the private file system.
 * @property {() => Promise<void>} [makeCopy] Makes a temporary one, if that would read faster.
 * @property {() => void} [close]
 */

/**
 * @typedef {object} Platform
 * @property {number} threads How many pool threads to start; 0 where memory cannot be shared.
 * @property {number} memoryMiB The largest engine heap worth asking for.
 * @property {number} outputLimit Characters that one run may print.
 * @property {Int32Array} stopFlag Holds the id of the run to stop.
 * @property {(pyodide: import("pyodide").PyodideAPI) => string | undefined} [mountFolder] Gives
 *   Python the machine's files, and returns the folder that all sessions are to work in.
 * @property {() => Promise<void>} [started] Called before any script runs.
 * @property {(build: EngineBuild) => Promise<EngineCode>} engineCode
 * @property {() => Promise<PythonCode>} pythonCode
 * @property {() => Promise<Uint8Array | undefined>} loadSnapshot
 * @property {(snapshot: Uint8Array<ArrayBuffer>) => Promise<void>} saveSnapshot
 * @property {() => Promise<boolean>} openStorage False if storage is blocked.
 * @property {(mailbox: Mailbox) => Promise<void>} startDiskWorker
 * @property {() => ChunkStore} chunkStore For use on this thread, in place of a disk worker.
 * @property {(contents: Blob) => Promise<ByteSource>} [openBlob] Without it, an added file is
 *   held in memory.
 */

/**
 * @typedef {object} EngineCode
 * @property {(options: object) => Promise<any>} create Emscripten's factory.
 * @property {string} script Where pool threads load that factory from.
 * @property {WebAssembly.Module} module
 */

/**
 * @typedef {object} PythonCode
 * @property {typeof import("pyodide").loadPyodide} loadPyodide
 * @property {(settings: any) => Promise<any>} createModule Emscripten's factory.
 * @property {object} lockInfo The `info` of Pyodide's lock file. We offer none of its packages.
 * @property {object} options Tell Pyodide where its files are.
 */

export const MAX_THREADS = 12;
export const OUTPUT_LIMIT = 1_000_000;
