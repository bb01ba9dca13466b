// The buttons and controls around a script, the run's progress, and the drawer of ways to take it elsewhere.

import { html } from "lit-html";
import { choose, controlsIn } from "../../state/controls.js";
import { counted, listed, size } from "../../state/format.js";
import { snippetsFor } from "../../state/snippets.js";
import { siteRoot } from "../location.js";

/** @import { Draft } from "../../state/draft.js" */
/** @import { CodePanel } from "../code-panel.js" */

/** @param {Draft[]} drafts @param {boolean} [shared] Only those that a comparison shares, or only the rest. */
export function controlsView(drafts, shared) {
  const found = controlsIn(drafts.map(({ code }) => code).join("\n"));
  return found
    .filter(({ control }) => shared === undefined || control.shared === shared)
    .map(({ control, value }) => {
      /** @param {{ target: HTMLSelectElement }} event */
      const onChange = ({ target }) => {
        const chosen = target.value;
        for (const draft of drafts) draft.edit(choose(draft.code, control, chosen));
      };
      const choices = Object.entries(
        value in control.choices ? control.choices : { ...control.choices, [value]: value },
      );
      return html`<label class="control">${control.label}
        <select @change=${onChange}>
          ${choices.map(([text, label]) => html`<option value=${text} .selected=${text === value}>${label}</option>`)}
        </select></label>`;
    });
}

/** @param {CodePanel} panel @param {{ verb?: string, buttons?: unknown }} options */
export function toolbarView(panel, { verb = "Run", buttons }) {
  const { element, busy } = panel;
  // Both buttons disappear when pressed, so the focus needs somewhere to go.
  const stop = () => {
    element.stop();
    panel.focus(".run");
  };
  const reset = () => {
    for (const draft of element.drafts) draft.edit(draft.original);
    panel.focus(".run");
  };
  const progress = busy ? progressOf(panel) : null;
  return html`<div class="bar">
      <button class="run primary" @click=${panel.press} aria-disabled=${busy} aria-keyshortcuts="Shift+Enter">${verb}</button>
      ${busy ? html`<button class="stop" @click=${stop}>Stop</button>` : null}${buttons}
      <span class="status"><span role="status">${busy ? "Running…" : panel.message || outcomeOf(panel)}</span> ${progress?.text}</span>
      ${element.drafts.some(({ edited }) => edited) ? html`<span class="edited">Edited</span><button class="quiet" @click=${reset}>Reset</button>` : null}
      ${element.matches("larder-cell:not([fresh])") ? restartButton(panel) : null}
      <button class="quiet" aria-expanded=${panel.snippets !== null} @click=${() => toggleDrawer(panel)}>More</button>
    </div>
    ${progress ? html`<progress aria-label="Progress" .value=${progress.fraction}></progress>` : null}
    ${panel.snippets ? drawerView(panel, panel.snippets) : null}`;
}

/** @param {CodePanel} panel */
function progressOf({ host, current }) {
  const { phase, download } = host.runtime.status.value;
  if (phase === "loading") {
    const fraction = download.total > 0 ? download.loaded / download.total : 0;
    return {
      fraction,
      text:
        fraction > 0 && fraction < 1
          ? `Loading Python, ${size(download.loaded)} so far`
          : "Starting Python",
    };
  }
  const shown = current.find(({ run }) => run?.phase === "running");
  const log = shown?.run?.log;
  if (!shown || !log?.activeStage) return { fraction: 0, text: shown?.label };
  const { completeTasks, tasks } = log.activeStage;
  const text = `${shown.label ? `${shown.label}, query` : "Query"} ${log.queries}: ${completeTasks} of ${counted(tasks, "task")}`;
  return { fraction: completeTasks / Math.max(tasks, 1), text };
}

/** @param {CodePanel} panel */
function outcomeOf({ current, failure }) {
  const runs = current.flatMap(({ run }) => run ?? []);
  if (failure || runs.some(({ error, stopped }) => error !== null && !stopped))
    return "Ended with an error";
  if (runs.some(({ stopped }) => stopped)) return "Stopped";
  return runs.length > 0 ? "Finished" : "";
}

/** @param {CodePanel} panel @param {string} message */
function announce(panel, message) {
  panel.message = message;
  panel.draw();
}

/** @param {CodePanel} panel */
function restartButton(panel) {
  const restart = () => {
    panel.element.stop();
    panel.host.runtime.restart();
    announce(panel, "Restarted, with no variables or caches");
  };
  return html`<button class="quiet" @click=${restart} title="Clear every variable and cache on this page">Restart</button>`;
}

/** Each script with its prerequisites written in, so that it runs anywhere. @param {CodePanel} panel */
export function wholeScripts(panel) {
  const before = panel.prerequisites().map(({ code }) => code);
  return panel.element.drafts.map(({ code }, index) => ({
    label: panel.labels[index],
    code: [...before, code].join("\n\n"),
  }));
}

/** @param {CodePanel} panel */
async function toggleDrawer(panel) {
  panel.snippets = panel.snippets
    ? null
    : await snippetsFor(wholeScripts(panel), siteRoot, panel.fileUrls);
  panel.draw();
}

/** @param {CodePanel} panel @param {{ name: string, text: string }[]} snippets */
function drawerView(panel, snippets) {
  /** @param {{ name: string, text: string }} snippet */
  const copy = async ({ name, text }) => {
    try {
      await navigator.clipboard.writeText(text);
      announce(panel, `Copied the ${name}`);
    } catch {
      announce(panel, "This page may not use the clipboard. Select the text and copy it.");
    }
  };
  const attached = panel.fileUrls.map((url) => decodeURIComponent(url.replace(/.*\//, "")));
  const leftOut = [...panel.host.fileNames.difference(new Set(attached))].filter((name) =>
    panel.element.drafts.some(({ code }) => code.includes(name)),
  );
  const exportForSpark = async () => {
    const { downloadForSpark } = await import("../spark-download.js");
    downloadForSpark(wholeScripts(panel), [...new Set([...panel.host.fileNames, ...attached])]);
  };
  return html`${leftOut.length > 0 ? html`<p class="notice">A link or an embed carries only the code, so it will not find ${listed(leftOut)}.</p>` : null}
  <div class="drawer">
    ${snippets.map(
      (snippet) => html`<button @click=${() => copy(snippet)}>Copy ${snippet.name}</button>
        <textarea readonly rows="1" wrap="off" aria-label=${snippet.name} .value=${snippet.text}></textarea>`,
    )}
    <button @click=${exportForSpark}>Run on real Spark</button>
    <span class="status">Downloads the code, a generator for its data and the spark-submit line.</span>
    ${panel.element.matches("larder-cell:not([fresh])") ? null : html`${restartButton(panel)}<span class="status">Starts Python again.</span>`}
  </div>`;
}
