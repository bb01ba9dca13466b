// What the learner needs to be told about a panel: an edit at risk, a changed lesson, a device's limits.

import { html } from "lit-html";
import { until } from "lit-html/directives/until.js";
import { choose, FULL_FILE, ROWS, SMALLER_FILE } from "../../state/controls.js";
import { encodeFragment } from "../../state/share-link.js";
import { isGuidePage, siteRoot } from "../location.js";
import { wholeScripts } from "./toolbar.js";

/** @import { CodePanel } from "../code-panel.js" */

/** The full file's cache is over 400 MB, and building it takes more. */
const FULL_CACHE_NEEDS_BYTES = 700e6;

/** @param {CodePanel} panel */
export function noticesView(panel) {
  const notices = [
    panel.failure,
    unsaved(panel),
    outdated(panel),
    smallDevice(panel),
    noDisk(panel),
  ];
  return html`<div aria-live="polite">${notices.map((notice) => (notice ? html`<p class="notice">${notice}</p>` : null))}</div>`;
}

/** @param {CodePanel} panel */
function unsaved({ element }) {
  return (
    element.drafts.some((draft) => draft.unsaved) &&
    "This edit could not be saved, because the browser's storage is full or blocked. Copy it before you leave the page."
  );
}

/** @param {CodePanel} panel */
function outdated({ element }) {
  const drafts = element.drafts.filter((draft) => draft.outdated);
  /** @param {"code" | "original"} version */
  const keep = (version) => () => {
    for (const draft of drafts) draft.edit(draft[version]);
  };
  return (
    drafts.length > 0 &&
    html`The lesson has changed this code since you edited it. You are looking at your version.
      <button @click=${keep("original")}>Use the new version</button> <button @click=${keep("code")}>Keep mine</button>`
  );
}

/** @param {CodePanel} panel */
function smallDevice({ element, host, current }) {
  const { drafts } = element;
  if (!drafts.some(({ code }) => code.includes(FULL_FILE) && /cache|persist/i.test(code)))
    return null;
  const { deviceMemory = Infinity } = /** @type {{ deviceMemory?: number }} */ (navigator);
  const engineBytes = host.runtime.status.value.capabilities?.memoryBytes ?? Infinity;
  const ranOut = current.some(({ run }) => /out.?of.?memory|MemoryError/i.test(run?.error ?? ""));
  const shrink = () => {
    for (const draft of drafts) draft.edit(choose(draft.code, ROWS, SMALLER_FILE));
  };
  return (
    (deviceMemory <= 2 || engineBytes < FULL_CACHE_NEEDS_BYTES || ranOut) &&
    html`This device may not have the memory to cache 10 million rows. The lesson works the same on a tenth of them.
      <button @click=${shrink}>Use 1 million rows</button>`
  );
}

/** @param {CodePanel} panel */
function noDisk(panel) {
  const storage = panel.host.runtime.status.value.capabilities?.storage ?? "ready";
  const caches = panel.current.flatMap(({ run }) => [...(run?.trace.caches.values() ?? [])]);
  const wantedDisk = caches.some(
    (cache) =>
      cache.level.includes("Disk") && cache.refusals + cache.recomputations + cache.evictions > 0,
  );
  if (storage === "ready" || !wantedDisk || panel.busy) return null;
  const why =
    storage === "full" ? "The browser's storage is full" : "The browser gives this code no storage";
  const link = encodeFragment(wholeScripts(panel).at(-1)?.code ?? "").then(
    (fragment) => `${siteRoot}playground/${fragment}`,
  );
  return html`${why}, so blocks that would go to disk are recomputed instead. The answers are the same.
    ${isGuidePage && window === top ? null : html`<a href=${until(link, siteRoot.href)} target="_blank" rel="noopener">Open it in a full tab</a>`}`;
}
