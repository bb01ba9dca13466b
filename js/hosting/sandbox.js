// The inside of the sandboxed frame: it starts one worker, and passes Stop on to it.

import { listenToParent } from "../client/hidden-frame.js";
import { spawnWorker, urlOfScript } from "../client/spawn.js";
import { messageOf, openChannel } from "../protocol/channel.js";

/** WebKit refuses blobs in a sandbox whose page is isolated. Data URLs work, without threads. */
const blobUrlsWork = new Promise((resolve) => {
  const probe = new Worker(urlOfScript("postMessage(0); close()"));
  probe.onmessage = () => resolve(true);
  probe.onerror = () => resolve(false);
});

/** @param {string} script */
const urlOf = async (script) =>
  (await blobUrlsWork) ? urlOfScript(script) : `data:text/javascript,${encodeURIComponent(script)}`;

listenToParent(async ({ data: script, ports: [controlPort, ...ports] }) => {
  if (typeof script !== "string") return;
  /** @type {import("../client/runtime.js").WorkerHandle | undefined} */
  let worker;
  const control = openChannel(controlPort, { interrupt: (run) => worker?.interrupt(run) });
  /** @param {unknown} reason */
  const onFailure = (reason) => control.notify("failure", messageOf(reason));
  try {
    worker = spawnWorker(await urlOf(script), { ports, onFailure });
  } catch (error) {
    onFailure(error);
  }
});
