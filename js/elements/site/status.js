// Tells the learner how far the runtime has loaded, when the guide works offline, and when there is an update.

import { startOffline } from "../../client/offline.js";
import { LazyElement, savesData } from "../facade.js";
import { siteRoot } from "../location.js";
import { own } from "../runtimes.js";
import { all, byId, make } from "./dom.js";

/** @param {{ preload: boolean }} options */
export function showRuntime({ preload }) {
  const pill = byId("runtime-status");
  own.runtime.status.subscribe(({ phase, download, failure }) => {
    const percent = Math.round((download.loaded / download.total) * 100);
    const words = {
      idle: "",
      // Nothing is counted where the files are already on the device.
      loading: percent < 100 ? `Loading Python ${percent}%` : "Starting Python",
      ready: "Ready",
      running: "Running",
      failed: "Could not start",
    };
    Object.assign(pill, { textContent: words[phase], title: failure ?? "" });
    pill.dataset.phase = phase;
  });
  if (preload && !savesData) addEventListener("load", loadAhead, { once: true });
}

/** Starts Python, and readies every cell so that none shifts the page or is skipped by Tab later. */
async function loadAhead() {
  own.runtime.preload();
  for (const element of all(".widget > *")) {
    if (element instanceof LazyElement) await element.panel().catch(() => {});
    await new Promise((resolve) => setTimeout(resolve));
  }
}

export function showOffline() {
  const offline = startOffline(siteRoot);
  offline.status.subscribe((status) => {
    const repair = make("button", "Clear the offline copy", { onclick: () => offline.reset() });
    const lines = {
      unavailable: [],
      waiting: [make("button", "Save for offline use", { onclick: () => offline.save() })],
      saving: ["Saving for offline use…"],
      ready: ["✓ Every lesson now works offline. ", repair],
    };
    byId("offline-status").replaceChildren(...lines[status.offline]);
    const update = make("button", "Update", { onclick: () => offline.applyUpdate() });
    byId("update").replaceChildren(
      ...(status.updateReady
        ? ["A new version is ready. Your edits and progress are kept. ", update]
        : []),
    );
  });
}
