// The panel of <larder-cell>: one script, its output and its evidence.

import { html } from "lit-html";
import { withoutCaching } from "../state/rewrite.js";
import { CodePanel, declarationOf, newShown } from "./code-panel.js";
import { comparisonView, evidenceView } from "./views/evidence.js";
import { noticesView } from "./views/notices.js";
import { outputView } from "./views/output.js";
import { controlsView, toolbarView } from "./views/toolbar.js";

/** @import { Request, Shown } from "./code-panel.js" */

export class CellPanel extends CodePanel {
  /** @type {Shown | null} */
  shown = null;
  /** @type {Shown[] | null} The script without its caches, and with them. */
  comparison = null;

  mount() {
    // A later cell of the session can change the verdict on this one's caches.
    addEventListener("larder-run", () => {
      if (this.busy || this.isFresh || !this.shown?.run?.trace.caches.size) return;
      this.conclude(this.shown.run);
      this.drawSoon();
    });
    return super.mount();
  }

  get isFresh() {
    return this.element.hasAttribute("fresh");
  }

  /** Clears the last run from view, for a new one. */
  begin() {
    this.shown = { ...newShown(), tab: this.shown?.tab ?? "" };
    this.current = [this.shown];
    this.comparison = null;
    return this.shown;
  }

  /** @param {Request[]} requests */
  async perform([request]) {
    const shown = this.begin();
    if (this.isFresh) return [this.conclude(await this.runFresh(request, shown))];
    const session = this.host.session(declarationOf(this.element).session);
    return [this.conclude(await this.runIn(session, request, shown))];
  }

  compareWithoutCache = () => {
    if (this.busy) return;
    const { code, stopSignal } = this.element;
    this.work([code], stopSignal, ([request]) => {
      /** @param {Request["script"]} script */
      const strip = (script) => ({ ...script, code: withoutCaching(script.code) });
      const uncached = {
        ...request,
        script: strip(request.script),
        before: request.before.map(strip),
      };
      this.comparison = [newShown("Without cache"), newShown("With cache")];
      return this.runSides([uncached, request], this.comparison);
    });
  };

  view() {
    if (this.element.hasAttribute("setup")) {
      return html`<details class="setup card">
        <summary>Set-up <span>runs by itself before the other cells</span></summary><slot></slot>
      </details>`;
    }
    return html`<div class="card">${this.codeView("Python")}${this.resultView()}</div>`;
  }

  /** @param {string} title @param {{ controls?: boolean, verb?: string, buttons?: unknown }} [options] */
  codeView(title, { controls = true, ...toolbar } = {}) {
    return html`
      <div class="bar top"><span class="kind">${title}</span>${controls ? controlsView(this.element.drafts) : null}</div>
      ${this.editors[0].dom}${toolbarView(this, toolbar)}${noticesView(this)}`;
  }

  resultView() {
    const { shown, comparison } = this;
    if (!shown?.run) return html`<slot name="recorded"></slot>`;
    const stillCached = comparison?.[0].run?.trace.caches.size;
    return html`${outputView(shown)}${evidenceView(shown, this.draw)}
      ${
        shown.run.trace.caches.size > 0
          ? html`<div class="bar"><button @click=${this.compareWithoutCache} aria-disabled=${this.busy}>Compare without the cache</button>
              <span class="status">Runs this code both ways, each in a new session.</span></div>`
          : null
      }
      ${stillCached ? html`<p class="notice">Larder could not take every cache out of this script, so both sides use one.</p>` : null}
      ${comparison ? comparisonView(comparison, this.draw) : null}`;
  }
}
