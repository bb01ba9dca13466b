// Compiles WebAssembly for the page, whose own thread would stall while cached machine code is loaded.

self.onmessage = async ({ data: url }) => {
  const module = await WebAssembly.compileStreaming(fetch(url)).catch(() => undefined);
  self.postMessage({ url, module });
};
