// The script of a guide's own pages.

import "../embed.js";
import { offerDatasets, openSharedCode, restoreFiles } from "./playground.js";
import { offerTransfer, showProgress } from "./progress.js";
import { enableQuestions } from "./questions.js";
import { showOffline, showRuntime } from "./status.js";

const { classList } = document.body;
const isShared =
  (classList.contains("playground") || classList.contains("framed")) && openSharedCode();
if (!classList.contains("framed")) {
  enableQuestions();
  showProgress();
  offerTransfer();
  restoreFiles();
  offerDatasets();
  showOffline();
  showRuntime({
    preload:
      !isShared && document.querySelector("larder-cell, larder-compare, larder-exercise") !== null,
  });
}
