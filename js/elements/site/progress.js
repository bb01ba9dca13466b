// Shows which exercises have been passed, and moves saved work in and out of the browser.

import { counted } from "../../state/format.js";
import { savedWork } from "../location.js";
import { download, pickFile } from "../transfer.js";
import { all, byId } from "./dom.js";

function tally() {
  for (const link of all("[data-exercises]")) {
    const ids = link.dataset.exercises?.split(" ") ?? [];
    const passed = ids.filter((id) => savedWork.read("progress", id)?.passed).length;
    link.classList.toggle("done", passed === ids.length);
    all(".tally", link)[0].textContent =
      passed > 0 ? `${passed} of ${counted(ids.length, "exercise")} passed` : "";
  }
}

export function showProgress() {
  for (const type of ["larder-run", "storage", "pageshow"]) addEventListener(type, tally);
  tally();
}

export function offerTransfer() {
  const status = byId("work-status");
  byId("export-work").onclick = () => {
    try {
      download("larder-saved-work.json", new Blob([savedWork.export()]));
      status.textContent = "Exported, without any files that you added to the playground.";
    } catch {
      status.textContent = "This browser blocks storage, so nothing has been saved.";
    }
  };
  /** @param {number} count */
  const mayReplace = (count) =>
    confirm(`This replaces ${counted(count, "edit")} saved in this browser. Go on?`);
  /** @param {File} file */
  const load = async (file) => {
    try {
      if (savedWork.import(await file.text(), mayReplace) > 0) location.reload();
      else status.textContent = "Nothing was imported.";
    } catch (error) {
      status.textContent = /** @type {Error} */ (error).message;
    }
  };
  byId("import-work").onclick = () => pickFile(".json", load);
}
