// Starts the worker in a frame with no origin, under a policy that allows no request at all.
// The worker inherits the policy because it is not loaded from a server. hosting/sandbox.js is the inside.

import { messageOf, openChannel } from "../protocol/channel.js";
import { addHiddenFrame } from "./hidden-frame.js";

const POLICY = [
  "default-src 'none'",
  "script-src 'unsafe-inline' 'wasm-unsafe-eval' blob: data:",
  "worker-src blob: data:",
  "form-action 'none'",
  "base-uri 'none'",
].join("; ");

/**
 * @param {import("./spawn.js").SpawnRequest} request
 * @returns {Promise<import("./runtime.js").WorkerHandle>}
 */
export async function spawnInSandbox({ ports, onFailure, assets }) {
  const [inside, script] = await Promise.all([assets.text("sandbox.js"), assets.text("worker.js")]);
  const { element, ready } = addHiddenFrame(
    {
      sandbox: "allow-scripts",
      allow: "cross-origin-isolated *",
      srcdoc: `<meta http-equiv="Content-Security-Policy" content="${POLICY}"><script>${inside}</script>`,
    },
    "null",
  );
  const { port1, port2 } = new MessageChannel();
  const control = openChannel(port1, { failure: onFailure });
  ready.then(
    (frame) => frame.postMessage(script, "*", [port2, ...ports]),
    (error) => onFailure(messageOf(error)),
  );
  return {
    interrupt: (run) => control.notify("interrupt", run),
    terminate() {
      control.close();
      element.remove();
    },
  };
}
