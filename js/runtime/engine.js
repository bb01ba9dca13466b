// Loads the engine and calls it: the other side of wasm/engine/entry/wasm.c.

import { lastWriteWasFull, serveRequest } from "./disk.js";
import { reserveMemory } from "./engine-memory.js";
import { heapBytes, heapText } from "./heap.js";
import { canSuspend, nextTask, suspendable, suspending } from "./suspend.js";

/** @import { ByteSource, Platform } from "./platform.js" */
/** @import { ChunkStore, StorageState } from "../protocol/types.js" */

/** @typedef {{ json: string, payload: Uint8Array }} Reply Valid until the next command. */
/** @typedef {(json: string, payload: Uint8Array) => [string, Uint8Array]} RunUdf */

/**
 * What the engine may call while a command runs.
 * @typedef {object} CommandHost
 * @property {import("./engine-files.js").EngineFiles} files
 * @property {() => boolean} stopRequested
 * @property {(json: string) => void} events
 * @property {RunUdf} runUdf
 */

/** The share of the heap that the engine may fill; the rest is stacks and fragmentation. */
const USABLE_SHARE = 0.8;
const ENTRY_KINDS = { missing: 0, file: 1, folder: 2 };
const encoder = new TextEncoder();

export class Engine {
  /** @type {any} Emscripten's module. */
  #module;
  #handle = 0;
  /** @type {(...args: number[]) => Promise<void> | void} */
  #command = () => {};
  /** @type {CommandHost} */
  #host = /** @type {any} */ (undefined);
  /** @type {Reply | undefined} */
  #reply;
  /** @type {ChunkStore | undefined} */
  #store;
  /** @type {StorageState} */
  #storage = "unreachable";
  #platform;
  #memory;

  /** @param {Platform} platform */
  constructor(platform) {
    const reserved = reserveMemory(platform.memoryMiB, platform.threads > 0);
    this.#platform = platform;
    this.#memory = reserved.memory;
    this.threads = reserved.shared ? platform.threads : 0;
    this.memoryBytes = Math.floor(reserved.maximumBytes * USABLE_SHARE);
    /** Whether a command may answer with a promise. */
    this.suspends = canSuspend && !reserved.shared;
  }

  async load() {
    const [code, storageOpen] = await Promise.all([
      this.#platform.engineCode(this.threads ? "threads" : "single"),
      this.#platform.openStorage(),
    ]);
    this.#module = await code.create({
      /** @type {(imports: WebAssembly.Imports, receive: (...parts: object[]) => void) => void} */
      instantiateWasm: (imports, receive) =>
        receive(new WebAssembly.Instance(code.module, imports), code.module),
      wasmMemory: this.#memory,
      mainScriptUrlOrBlob: code.script,
      threads: this.threads,
      imports: { ...this.#commandImports(), ...this.#fileImports() },
    });
    if (this.threads) await this.#platform.startDiskWorker(this.#mailbox());
    if (this.suspends) this.#store = this.#platform.chunkStore();
    if (this.threads || this.suspends) this.#storage = storageOpen ? "ready" : "blocked";
    const command = this.#module._wasm_command;
    this.#command = this.suspends ? suspendable(command) : command;
    this.#handle = this.#module._larder_open(this.threads, this.memoryBytes);
  }

  /** @returns {StorageState} */
  get storage() {
    return lastWriteWasFull(this.#mailbox()) ? "full" : this.#storage;
  }

  /**
   * Throws or rejects only if the engine has trapped.
   * @param {string} request
   * @param {Uint8Array} payload
   * @param {CommandHost} host
   * @returns {Reply | Promise<Reply | undefined> | undefined} Nothing if the request does not fit.
   */
  command(request, payload, host) {
    const json = encoder.encode(`${request}\0`);
    // The payload goes first, where malloc aligns it.
    const input = this.#module._malloc(payload.length + json.length) >>> 0;
    if (!input) return undefined;
    const jsonAt = input + payload.length;
    this.#bytes(input, payload.length).set(payload);
    this.#bytes(jsonAt, json.length).set(json);
    this.#host = host;
    this.#reply = undefined;
    const finish = () => {
      this.#module._free(input);
      return this.#reply;
    };
    const suspended = this.#command(this.#handle, jsonAt, json.length - 1, input, payload.length);
    return suspended && !this.#reply ? suspended.then(finish) : finish();
  }

  /**
   * @param {string} name
   * @returns {ByteSource | undefined} Nothing unless `name` is a built-in Kiosko file.
   */
  dataset(name) {
    const text = encoder.encode(`${name}\0`);
    /** @param {number} extra @param {(name: number, scratch: number) => number} use */
    const withName = (extra, use) => {
      const pointer = this.#module._malloc(text.length + extra) >>> 0;
      if (!pointer) throw new RangeError("The engine is out of memory.");
      this.#bytes(pointer, text.length).set(text);
      const result = use(pointer, pointer + text.length);
      this.#module._free(pointer);
      return result;
    };
    const size = withName(0, (pointer) => this.#module._larder_dataset_size(pointer));
    if (size < 0) return undefined;
    return {
      size,
      read: (into, offset) =>
        withName(into.length, (pointer, scratch) => {
          const length = this.#module._larder_dataset_read(pointer, offset, scratch, into.length);
          into.set(this.#bytes(scratch, length));
          return length;
        }),
    };
  }

  #mailbox() {
    return { memory: this.#memory, address: this.#module._wasm_disk_mailbox() };
  }

  /** @param {number} pointer @param {number} length */
  #bytes(pointer, length) {
    return heapBytes(this.#memory, pointer, length);
  }

  /** @param {number} pointer @param {number} [length] */
  #text(pointer, length) {
    return heapText(this.#memory, pointer, length);
  }

  /** @param {number} buffer @param {Uint8Array} bytes */
  #append(buffer, bytes) {
    const pointer = this.#module._wasm_buffer_extend(buffer, bytes.length);
    if (pointer) this.#bytes(pointer, bytes.length).set(bytes);
  }

  /** @returns {Record<string, (...args: number[]) => unknown>} */
  #commandImports() {
    /** @param {() => Promise<unknown> | undefined} wait */
    const whileSuspended = (wait) => (this.suspends ? suspending(wait) : () => {});
    return {
      stop_requested: () => this.#host.stopRequested(),
      take_messages: whileSuspended(nextTask),
      serve_disk: whileSuspended(() => this.#store && serveRequest(this.#mailbox(), this.#store)),
      events: (json, length) => this.#host.events(this.#text(json, length)),
      udf: (json, jsonLength, payload, payloadLength, replyJson, replyPayload) => {
        const request = this.#text(json, jsonLength);
        const [text, bytes] = this.#host.runUdf(request, this.#bytes(payload, payloadLength));
        this.#append(replyJson, encoder.encode(text));
        this.#append(replyPayload, bytes);
      },
      reply: (json, jsonLength, payload, payloadLength) => {
        this.#reply = {
          json: this.#text(json, jsonLength),
          payload: this.#bytes(payload, payloadLength),
        };
      },
    };
  }

  /** @returns {Record<string, (...args: number[]) => unknown>} */
  #fileImports() {
    return {
      file_stat: (path, stat) => {
        const { kind, size, modifiedMs } = this.#host.files.stat(this.#text(path));
        this.#bytes(stat, 16).set(new Uint8Array(Float64Array.of(size, modifiedMs).buffer));
        return ENTRY_KINDS[kind];
      },
      folder_list: (path, names) => {
        const entries = this.#host.files.list(this.#text(path));
        for (const entry of entries ?? []) this.#append(names, encoder.encode(`${entry}\0`));
        return entries !== undefined;
      },
      folder_make: (path) => this.#host.files.makeFolder(this.#text(path)),
      file_remove: (path) => this.#host.files.remove(this.#text(path)),
      file_read: (path, offset, into, length) =>
        this.#host.files.read(this.#text(path), offset, this.#bytes(into, length)),
      file_append: (path, bytes, length) =>
        this.#host.files.append(this.#text(path), this.#bytes(bytes, length)),
    };
  }
}
