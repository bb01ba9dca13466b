// A value that tells its subscribers when it changes.

/** @template {object} Value */
export class Status {
  /** @type {Set<(value: Value) => void>} */
  #listeners = new Set();

  /** @param {Value} value */
  constructor(value) {
    this.value = value;
  }

  /**
   * Calls `listener` now and after every change.
   * @param {(value: Value) => void} listener
   * @returns {() => void} Unsubscribes.
   */
  subscribe(listener) {
    this.#listeners.add(listener);
    listener(this.value);
    return () => this.#listeners.delete(listener);
  }

  /** @param {Partial<Value>} changes */
  update(changes) {
    this.value = { ...this.value, ...changes };
    for (const listener of this.#listeners) listener(this.value);
  }
}
