// The runtime in a browser.

import { frameLauncher } from "./frame-launcher.js";
import { Runtime } from "./runtime.js";
import { spawnInSandbox } from "./sandbox.js";
import { spawnInPage } from "./spawn.js";
import { workerLauncher } from "./worker-launcher.js";

/**
 * Nothing is downloaded until the runtime is first used.
 * @param {object} options
 * @param {URL | string} options.assets The site's runtime folder, with a closing slash.
 * @param {"page" | "sandbox" | "frame"} [options.place] Where scripts run. `page`: with this page's
 *   origin. `sandbox`: with no origin and no network, for other people's code. `frame`: in such a
 *   sandbox within a frame of the runtime's own site, for pages of other sites.
 */
export function createRuntime({ assets, place = "page" }) {
  const folder = new URL(assets, location.href);
  if (place === "frame") return new Runtime(frameLauncher(folder));
  return new Runtime(workerLauncher(folder, place === "page" ? spawnInPage : spawnInSandbox));
}
