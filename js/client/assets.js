// Downloads the runtime's files, once each, and counts their bytes as they arrive.

/** Smaller files are left out of the count, so that it does not reach its end before it starts. */
const COUNTED_BYTES = 100_000;
const PROGRESS_MS = 100;

/** @param {URL} url */
async function request(url) {
  const response = await fetch(url).catch(() => undefined);
  if (response?.ok) return response;
  const cause = response ? `status ${response.status}` : "no connection";
  throw new Error(`${url.pathname.split("/").pop()} did not download (${cause}).`);
}

/**
 * Browsers keep machine code between visits only for a streamed response.
 * @param {Response} response
 */
const compile = async (response) =>
  response.headers.get("Content-Type") === "application/wasm"
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());

/**
 * The worker lives as long as the page, since it also saves the code that is optimised later.
 * @param {URL} script
 * @returns {(url: URL) => Promise<WebAssembly.Module | undefined>} Gives nothing if that fails.
 */
function startCompiler(script) {
  const worker = new Worker(script, { name: "larder-compiler" });
  /** @type {Promise<undefined>} */
  const broken = new Promise((resolve) => {
    worker.onerror = worker.onmessageerror = () => resolve(undefined);
  });
  return ({ href }) => {
    worker.postMessage(href);
    const compiled = new Promise((resolve) => {
      worker.addEventListener("message", ({ data }) => data.url === href && resolve(data.module));
    });
    return Promise.race([compiled, broken]);
  };
}

export class Assets {
  /** @type {(loaded: number, total: number) => void} */
  onProgress = () => {};

  #folder;
  #seenBefore;
  /** @type {Map<string, Promise<any>>} */
  #downloads = new Map();
  /** @type {Map<string, { loaded: number, total: number }>} */
  #counts = new Map();
  #reportedAt = 0;
  /** @type {ReturnType<typeof startCompiler> | undefined} */
  #compiler;

  /**
   * @param {URL} folder
   * @param {() => Promise<boolean>} seenBefore Whether this device has already had these files.
   *   They then come from its caches, and counting them would only delay the start.
   */
  constructor(folder, seenBefore) {
    this.#folder = folder;
    this.#seenBefore = seenBefore;
  }

  /** @param {string} name */
  urlOf(name) {
    return new URL(name, this.#folder);
  }

  /**
   * @param {string} name
   * @returns {Promise<Blob>} Unlike a buffer, it reaches a worker without being copied.
   */
  blob(name) {
    return this.#once(name, async () => (await this.#fetch(name)).blob());
  }

  /**
   * @param {string} name
   * @returns {Promise<string>}
   */
  text(name) {
    return this.#once(name, async () => (await request(this.urlOf(name))).text());
  }

  /**
   * @param {string} name
   * @returns {Promise<WebAssembly.Module>} It keeps its machine code from one worker to the next.
   */
  module(name) {
    return this.#once(`compiled ${name}`, async () => {
      this.#compiler ??= startCompiler(this.urlOf("compile-worker.js"));
      const cached = (await this.#wasSeen()) && (await this.#compiler(this.urlOf(name)));
      return cached || compile(await this.#fetch(name));
    });
  }

  #wasSeen() {
    return this.#once("seen", this.#seenBefore);
  }

  /**
   * @param {string} key
   * @param {() => Promise<any>} download Tried again next time if it fails.
   */
  #once(key, download) {
    const started = this.#downloads.get(key) ?? download();
    this.#downloads.set(key, started);
    started.catch(() => this.#downloads.delete(key));
    return started;
  }

  /** @param {string} name */
  async #fetch(name) {
    const [response, sizes] = await Promise.all([
      request(this.urlOf(name)),
      this.#once("sizes", async () =>
        (await this.#wasSeen()) ? {} : JSON.parse(await this.text("sizes.json")),
      ),
    ]);
    // A broken download is reported by whoever reads the response itself.
    if (sizes[name] >= COUNTED_BYTES)
      this.#count(name, sizes[name], response.clone()).catch(() => {});
    return response;
  }

  /**
   * @param {string} name
   * @param {number} total
   * @param {Response} response
   */
  async #count(name, total, response) {
    const count = { loaded: 0, total };
    this.#counts.set(name, count);
    /** @param {Uint8Array} piece */
    const write = (piece) => {
      count.loaded += piece.length;
      if (count.loaded >= total || performance.now() - this.#reportedAt > PROGRESS_MS) {
        this.#report();
      }
    };
    await response.body?.pipeTo(new WritableStream({ write }));
  }

  #report() {
    this.#reportedAt = performance.now();
    const counts = [...this.#counts.values()];
    /** @param {"loaded" | "total"} key */
    const sum = (key) => counts.reduce((bytes, count) => bytes + count[key], 0);
    this.onProgress(sum("loaded"), sum("total"));
  }
}
