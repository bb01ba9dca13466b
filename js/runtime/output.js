// Passes a run's output on, in few enough messages that a flood cannot swamp the page.

/** @import { StreamName } from "../protocol/types.js" */

/** Early writes go out at once, so they show even if the script then hangs. */
const UNBATCHED_WRITES = 100;
const BATCH_MS = 40;

export class Output {
  /** @type {{ stream: StreamName, text: string }[]} */
  #batch = [];
  #writes = 0;
  #characters = 0;
  #flushedAt = 0;
  #send;
  #limit;

  /**
   * @param {(stream: StreamName, text: string) => void} send
   * @param {number} limit Characters per run.
   */
  constructor(send, limit) {
    this.#send = send;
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

  flushIfDue() {
    if (this.#batch.length > 0 && performance.now() - this.#flushedAt >= BATCH_MS) this.flush();
  }

  flush() {
    for (const { stream, text } of this.#batch.splice(0)) this.#send(stream, text);
    this.#flushedAt = performance.now();
  }

  /**
   * @param {StreamName} stream
   * @param {string} text
   */
  #add(stream, text) {
    // One entry a stream: a script that alternates between them must not get a message a line.
    const entry = this.#batch.find((other) => other.stream === stream);
    if (entry) entry.text += text;
    else if (text) this.#batch.push({ stream, text });
  }
}
