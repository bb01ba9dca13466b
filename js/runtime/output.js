// Passes a run's output and events on, in few enough messages that a flood cannot swamp the page.

/** @import { Channel } from "../protocol/channel.js" */
/** @import { ClientApi, StreamName } from "../protocol/types.js" */

/** Early writes go out at once, so they show even if the script then hangs. */
const UNBATCHED_WRITES = 100;
const BATCH_MS = 40;

export class Output {
  /** @type {Map<StreamName, string>} */
  #texts = new Map();
  /** @type {string[]} The insides of JSON arrays. */
  #events = [];
  #writes = 0;
  #characters = 0;
  #flushedAt = 0;
  #client;
  #limit;

  /**
   * @param {Channel<ClientApi>} client
   * @param {number} limit Characters per run.
   */
  constructor(client, limit) {
    this.#client = client;
    this.#limit = limit;
  }

  startRun() {
    this.#writes = 0;
    this.#characters = 0;
  }

  /**
   * @param {StreamName} stream
   * @param {string} text
   */
  write(stream, text) {
    const room = this.#limit - this.#characters;
    if (room < 0) return;
    this.#characters += text.length;
    this.#add(stream, text.slice(0, room));
    if (text.length > room) {
      const limit = this.#limit.toLocaleString("en");
      this.#add("stderr", `\nLarder shows a run's first ${limit} characters. The rest is cut.\n`);
    }
    if (++this.#writes <= UNBATCHED_WRITES || text.length > room) this.flush();
    else this.flushIfDue();
  }

  /** @param {string} json An array of events. Warnings and notices also go to stderr. */
  events(json) {
    const inside = json.trim().slice(1, -1);
    if (inside) this.#events.push(inside);
    for (const { type, text } of /"(warning|notice)"/.test(json) ? JSON.parse(json) : []) {
      if (type === "warning") this.write("stderr", `${text}\n`);
      if (type === "notice") this.write("stderr", `Larder: ${text}\n`);
    }
    this.flushIfDue();
  }

  /**
   * Cuts a traceback to the limit, keeping its start.
   * @param {string | null} error
   */
  shorten(error) {
    return error && error.length > this.#limit ? `${error.slice(0, this.#limit)}…` : error;
  }

  flushIfDue() {
    const waiting = this.#texts.size > 0 || this.#events.length > 0;
    if (waiting && performance.now() - this.#flushedAt >= BATCH_MS) this.flush();
  }

  flush() {
    if (this.#events.length > 0) this.#client.notify("events", `[${this.#events.splice(0)}]`);
    for (const [stream, text] of this.#texts) this.#client.notify("output", stream, text);
    this.#texts.clear();
    this.#flushedAt = performance.now();
  }

  /**
   * @param {StreamName} stream
   * @param {string} text
   */
  #add(stream, text) {
    if (text) this.#texts.set(stream, (this.#texts.get(stream) ?? "") + text);
  }
}
