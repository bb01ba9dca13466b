// JSPI, which lets the engine and Python wait for a promise when they have no threads.

const jspi = /** @type {any} */ (WebAssembly);

export const canSuspend = "Suspending" in jspi;

/**
 * An import that suspends its caller until `wait` settles.
 * @param {() => unknown} wait
 * @returns {() => void}
 */
export const suspending = (wait) => new jspi.Suspending(wait);

/**
 * @param {Function} exported
 * @returns {(...args: number[]) => Promise<void>}
 */
export const suspendable = (exported) => jspi.promising(exported);

/** Lets waiting messages be delivered. A timer would be slowed in a background tab. */
export function nextTask() {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => {
    port1.onmessage = resolve;
  }).then(() => port1.close());
}
