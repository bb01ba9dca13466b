// The panel of <larder-compare>: two scripts, each run in a fresh session, charted together.

import { html } from "lit-html";
import { CodePanel, newShown } from "./code-panel.js";
import { comparisonView } from "./views/evidence.js";
import { noticesView } from "./views/notices.js";
import { controlsView, toolbarView } from "./views/toolbar.js";

/** @import { Request } from "./code-panel.js" */

export class ComparePanel extends CodePanel {
  get labels() {
    return this.element.sources.map(([node], index) => {
      const label =
        node instanceof Element && (node.getAttribute("data-label") ?? node.getAttribute("label"));
      return label || `Script ${index + 1}`;
    });
  }

  /** @param {Request[]} requests */
  async perform(requests) {
    if (this.element.sources.some((nodes) => nodes.length === 0)) {
      throw new Error(
        "A <larder-compare> needs two child elements, such as <pre>, each holding a script.",
      );
    }
    const runs = await this.runSides(requests, this.labels.map(newShown));
    return runs.map((run, index) => this.conclude(run, index));
  }

  view() {
    const { drafts } = this.element;
    for (const [index, editor] of this.editors.entries()) editor.contrast(drafts[1 - index].code);
    const scripts = this.editors.map(
      (editor, index) => html`<div class="script">
        <div class="bar top"><span class="side-name">${this.labels[index]}</span>${controlsView([drafts[index]], false)}</div>
        ${editor.dom}
      </div>`,
    );
    return html`<div class="card">
      <div class="bar top"><span class="kind">Comparison</span>${controlsView(drafts, true)}</div>
      <div class="sides scripts">${scripts}</div>
      ${toolbarView(this, { verb: "Run both" })}${noticesView(this)}
      ${this.current.length > 0 ? comparisonView(this.current, this.draw) : html`<slot name="recorded"></slot>`}
    </div>`;
  }
}
