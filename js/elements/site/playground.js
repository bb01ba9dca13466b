// The playground's own behaviour: code that arrives in a link, kept files, and copies of the built-in files.

import { carriesCode, decodeFragment } from "../../state/share-link.js";
import { delayRuns, LazyElement } from "../facade.js";
import { siteRoot } from "../location.js";
import { own } from "../runtimes.js";
import { download } from "../transfer.js";
import { all, byId, make } from "./dom.js";

/** @import { FilesPanel } from "../files-panel.js" */

/**
 * Swaps the page's cell for a sandboxed one that holds the link's code. It is not run, and not saved.
 * @returns {boolean} Whether the link carries code.
 */
export function openSharedCode() {
  addEventListener("hashchange", () => carriesCode(location.hash) && location.reload());
  if (!carriesCode(location.hash)) return false;
  const [original] = all("larder-cell");
  const cell = document.createElement("larder-cell");
  cell.setAttribute("sandboxed", "");
  cell.setAttribute("files", original.getAttribute("files") ?? "");
  original.replaceWith(cell);
  document.getElementById("own-file")?.remove();

  const notice = byId("shared-notice");
  const back = make("a", "Open your own playground", {
    href: `${siteRoot}playground/`,
    target: "_top",
  });
  decodeFragment(location.hash).then(
    (code) => {
      cell.textContent = code;
      const warning =
        "This code came from a link. It runs only when you press Run, in a sandbox, and edits to it are not saved. ";
      if (document.body.classList.contains("playground")) notice.append(warning, back);
    },
    (error) => notice.append(`${error.message} `, back),
  );
  return true;
}

/** Readies the learner's kept files, which a script may ask for before their panel is in view. */
export function restoreFiles() {
  const files = document.querySelector("larder-files");
  if (!(files instanceof LazyElement)) return;
  delayRuns(files.panel().then((panel) => /** @type {FilesPanel} */ (panel).restored));
}

export function offerDatasets() {
  for (const button of all("[data-dataset]")) {
    const name = button.dataset.dataset ?? "";
    button.onclick = async () => {
      button.textContent = "Generating…";
      try {
        download(name, await new Response(own.runtime.datasetStream(name)).blob());
        button.textContent = "Download";
      } catch {
        button.textContent = "No room for it. Try again";
      }
    };
  }
}
