// The inside of the runtime frame, which other sites' pages embed. It has this site's origin, and so
// runs their scripts only in the sandbox. It never sees a script or its output.

import { listenToParent } from "../client/hidden-frame.js";
import { registerServiceWorker, reloadToIsolate } from "../client/isolation.js";
import { spawnInSandbox } from "../client/sandbox.js";
import { workerLauncher } from "../client/worker-launcher.js";
import { openChannel } from "../protocol/channel.js";

const folder = new URL(".", location.href);
const launch = workerLauncher(folder, spawnInSandbox);

/** @param {MessageEvent} event */
function serveLaunch({ data, ports: [controlPort, clientPort] }) {
  if (data !== "launch" || !clientPort) return;
  const handle = launch(clientPort, {
    progress: (loaded, total) => control.notify("progress", loaded, total),
    failure: (reason) => control.notify("failure", reason),
  });
  const control = openChannel(controlPort, handle);
}

async function start() {
  const site = new URL("../..", folder);
  if (!crossOriginIsolated && (await reloadToIsolate(registerServiceWorker(site)))) return;
  listenToParent(serveLaunch);
}
start();
