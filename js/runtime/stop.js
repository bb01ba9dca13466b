// Turns a request to stop a run into exactly one KeyboardInterrupt, so that clean-up code can run.

export class StopSignal {
  #flag;
  #run = -1;
  #taken = false;

  /** @param {Int32Array} flag Holds the id of the run to stop. Shared with the page if possible. */
  constructor(flag) {
    this.#flag = flag;
  }

  /** @param {number} run The id of the run that starts now, or -1 between runs. */
  watch(run) {
    this.#run = run;
    this.#taken = false;
  }

  /** @param {number} run */
  request(run) {
    Atomics.store(this.#flag, 0, run);
  }

  get requested() {
    return Atomics.load(this.#flag, 0) === this.#run;
  }

  /** Whether Python has yet to hear of a request. */
  get pending() {
    return !this.#taken && this.requested;
  }

  /** True for the one caller that must raise the interrupt. */
  take() {
    if (!this.pending) return false;
    this.#taken = true;
    return true;
  }

  /**
   * Blocks until the time is up or Stop is requested. Returns at once without shared memory.
   * @param {number} ms
   */
  block(ms) {
    if (this.#flag.buffer instanceof ArrayBuffer) return;
    Atomics.wait(this.#flag, 0, Atomics.load(this.#flag, 0), ms);
  }
}
