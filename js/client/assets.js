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

export class Assets {
  /** @type {(loaded: number, total: number) => void} */
  onProgress = () => {};

  #folder;
  /** @type {Map<string, Promise<any>>} */
  #downloads = new Map();
  /** @type {Map<string, { loaded: number, total: number }>} */
  #counts = new Map();
  #reportedAt = 0;

  /** @param {URL} folder */
  constructor(folder) {
    this.#folder = folder;
  }

  /**
   * @param {string} name
   * @returns {Promise<ArrayBuffer>} Shared with later callers.
   */
  get(name) {
    return this.#once(name, async (url) => {
      const [response, sizes] = await Promise.all([
        request(url),
        this.#once("sizes.json", async (index) => (await request(index)).json()),
      ]);
      const body = response.body?.pipeThrough(this.#counter(name, sizes[name]));
      return new Response(body).arrayBuffer();
    });
  }

  /** @param {string} name */
  async text(name) {
    return new TextDecoder().decode(await this.get(name));
  }

  /**
   * @param {string} name
   * @param {(url: URL) => Promise<any>} download Tried again next time if it fails.
   */
  #once(name, download) {
    const started = this.#downloads.get(name) ?? download(new URL(name, this.#folder));
    this.#downloads.set(name, started);
    started.catch(() => this.#downloads.delete(name));
    return started;
  }

  /**
   * @param {string} name
   * @param {number} total
   */
  #counter(name, total) {
    const count = { loaded: 0, total };
    if (total >= COUNTED_BYTES) this.#counts.set(name, count);
    return new TransformStream({
      transform: (piece, stream) => {
        stream.enqueue(piece);
        count.loaded += piece.length;
        if (count.loaded >= total || performance.now() - this.#reportedAt > PROGRESS_MS) {
          this.#report();
        }
      },
    });
  }

  #report() {
    this.#reportedAt = performance.now();
    const counts = [...this.#counts.values()];
    /** @param {"loaded" | "total"} key */
    const sum = (key) => counts.reduce((bytes, count) => bytes + count[key], 0);
    this.onProgress(sum("loaded"), sum("total"));
  }
}
