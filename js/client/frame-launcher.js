// Launches the worker through a frame of the runtime's own site, which can have threads and storage
// whatever the page has. hosting/frame.js is the inside.

import { messageOf, openChannel } from "../protocol/channel.js";
import { addHiddenFrame } from "./hidden-frame.js";

/**
 * @param {URL} folder
 * @returns {import("./runtime.js").Launcher}
 */
export function frameLauncher(folder) {
  /** @type {ReturnType<typeof addHiddenFrame> | undefined} */
  let frame;
  const attributes = { src: new URL("frame.html", folder).href, allow: "cross-origin-isolated" };

  return (port, listener) => {
    const { port1, port2 } = new MessageChannel();
    const control = openChannel(port1, listener);
    if (!frame?.element.isConnected) frame = addHiddenFrame(attributes, folder.origin);
    const { element, ready } = frame;
    ready.then(
      (inside) => inside.postMessage("launch", folder.origin, [port2, port]),
      (error) => {
        element.remove();
        listener.failure(messageOf(error));
      },
    );
    return {
      interrupt: (run) => control.notify("interrupt", run),
      terminate() {
        control.notify("terminate");
        control.close();
      },
    };
  };
}
