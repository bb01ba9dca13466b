// A site page's dealings with the service worker: isolation, saving for offline use, and updates.

import { openChannel } from "../protocol/channel.js";
import { canShareMemory } from "../protocol/shared-memory.js";
import { registerServiceWorker, reloadToIsolate } from "./isolation.js";
import { Status } from "./status.js";

/**
 * @typedef {object} OfflineStatus
 * @property {"unavailable" | "waiting" | "saving" | "ready"} offline `waiting` is for `save()`:
 *   the browser asks to save data, or the last attempt failed.
 * @property {boolean} updateReady
 */

/**
 * @param {ServiceWorker} worker
 * @param {"save" | "isSaved" | "activate"} name
 * @returns {Promise<any>}
 */
function ask(worker, name) {
  const { port1, port2 } = new MessageChannel();
  worker.postMessage(name, [port2]);
  const channel = openChannel(port1);
  return channel.call(name, canShareMemory()).finally(channel.close);
}

/**
 * @param {ServiceWorkerRegistration} registration
 * @param {() => void} onReady
 */
function watchForUpdate(registration, onReady) {
  const check = () => registration.waiting && registration.active && onReady();
  const watchInstall = () => registration.installing?.addEventListener("statechange", check);
  registration.addEventListener("updatefound", watchInstall);
  watchInstall();
  check();
  const look = () => document.hidden || registration.update().catch(() => {});
  document.addEventListener("visibilitychange", look);
  look();
}

/** @param {URL | string} site The site's root, with a closing slash. */
export function startOffline(site) {
  const root = new URL(site, location.href);
  const status = new Status(
    /** @type {OfflineStatus} */ ({ offline: "unavailable", updateReady: false }),
  );
  const registered = registerServiceWorker(root);
  const activeWorker = async () =>
    (await registered) && (await navigator.serviceWorker.ready).active;

  /** Downloads whatever the site still needs to work offline. */
  async function save() {
    const worker = await activeWorker();
    if (!worker) return;
    status.update({ offline: "saving" });
    const saved = await ask(worker, "save").catch(() => false);
    status.update({ offline: saved ? "ready" : "waiting" });
  }

  async function start() {
    const registration = (await reloadToIsolate(registered)) ? undefined : await registered;
    const worker = registration && (await activeWorker());
    if (!registration || !worker) return;
    watchForUpdate(registration, () => status.update({ updateReady: true }));
    if (await ask(worker, "isSaved").catch(() => false)) status.update({ offline: "ready" });
    else if (/** @type {any} */ (navigator).connection?.saveData) {
      status.update({ offline: "waiting" });
    } else await save();
  }
  start();

  return {
    status,
    save,

    /** Switches to the new version and reloads. Other open tabs keep the version that they have. */
    async applyUpdate() {
      const waiting = (await registered)?.waiting;
      if (!waiting) return location.reload();
      waiting.onstatechange = () => waiting.state === "activated" && location.reload();
      ask(waiting, "activate");
    },

    /** Forgets the saved site and reloads. Edits and progress are kept. */
    async reset() {
      await (await registered)?.unregister();
      for (const name of await caches.keys()) {
        if (name.startsWith(`larder:${root}:`)) await caches.delete(name);
      }
      location.reload();
    },
  };
}
