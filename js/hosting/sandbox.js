// The inside of the sandboxed frame: it starts one worker, and passes Stop on to it.

import { listenToParent } from "../client/hidden-frame.js";
import { spawnWorker } from "../client/spawn.js";
import { openChannel } from "../protocol/channel.js";

listenToParent(({ data: script, ports: [controlPort, ...ports] }) => {
  if (!(script instanceof Blob)) return;
  /** @param {string} reason */
  const onFailure = (reason) => control.notify("failure", reason);
  const control = openChannel(controlPort, spawnWorker({ script, ports, onFailure }));
});
