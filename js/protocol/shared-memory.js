// Whether this page or worker can have threads.

/** Some WebKit builds are isolated and still cannot, and nor can a worker made from a data URL. */
export const canShareMemory = () =>
  crossOriginIsolated && "SharedArrayBuffer" in globalThis && location.protocol !== "data:";
