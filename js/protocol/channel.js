// Calls in both directions over one MessagePort. Buffers are moved, not copied.

/**
 * @template {Record<string, (...args: any[]) => any>} Api
 * @typedef {object} Channel
 * @property {<Name extends keyof Api>(name: Name, ...args: Parameters<Api[Name]>) =>
 *   Promise<Awaited<ReturnType<Api[Name]>>>} call
 * @property {<Name extends keyof Api>(name: Name, ...args: Parameters<Api[Name]>) => void} notify
 *   A call that gets no reply.
 * @property {(reason?: Error) => void} close Rejects the calls that are unanswered, and later ones.
 */

/** @param {unknown[]} values */
const movable = (values) =>
  values.filter((value) => value instanceof ArrayBuffer || value instanceof MessagePort);

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * @param {MessagePort} port
 * @param {Record<string, (...args: any[]) => unknown>} [served] What the other end may call.
 * @returns {Channel<any>}
 */
export function openChannel(port, served = {}) {
  /** @type {Map<number, { resolve: (value: any) => void, reject: (error: Error) => void }>} */
  const waiting = new Map();
  let lastId = 0;
  /** @type {Error | undefined} */
  let closed;

  /** @param {{ id?: number, name: string, args: unknown[] }} call */
  async function serve({ id, name, args }) {
    try {
      if (!Object.hasOwn(served, name)) throw new Error(`There is no call named ${name}.`);
      const value = await served[name](...args);
      if (id) port.postMessage({ id, value }, movable([value]));
    } catch (error) {
      if (!id) throw error;
      port.postMessage({ id, error: messageOf(error) });
    }
  }

  port.onmessage = ({ data }) => {
    if (data.name) return serve(data);
    const caller = waiting.get(data.id);
    waiting.delete(data.id);
    if ("error" in data) caller?.reject(new Error(data.error));
    else caller?.resolve(data.value);
  };

  return {
    call: (name, ...args) =>
      new Promise((resolve, reject) => {
        if (closed) throw closed;
        port.postMessage({ id: ++lastId, name, args }, movable(args));
        waiting.set(lastId, { resolve, reject });
      }),
    notify: (name, ...args) => port.postMessage({ name, args }, movable(args)),
    close(reason = new Error("The runtime has ended.")) {
      closed = reason;
      port.onmessage = null;
      port.close();
      for (const caller of waiting.values()) caller.reject(reason);
      waiting.clear();
    },
  };
}
