// What every element's panel has: a styled shadow root that is drawn from the panel's state.

import { render } from "lit-html";
import { styleSheet } from "./facade.js";
import { followScheme } from "./scheme.js";
import evidenceStyles from "./styles/evidence.css";
import panelStyles from "./styles/panel.css";
import tokenStyles from "./styles/tokens.css";

/** @import { LazyElement } from "./facade.js" */

const REDRAW_MS = 80;
const sheet = styleSheet(tokenStyles + panelStyles + evidenceStyles);

export class Panel {
  #element;
  #wrapper = Object.assign(document.createElement("div"), { className: "larder" });
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #pending;

  /** @param {LazyElement} element */
  constructor(element) {
    this.#element = element;
  }

  /** @returns {unknown} A lit-html template. */
  view() {
    throw new TypeError("Each panel has its own view.");
  }

  mount() {
    const { root } = this.#element;
    root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
    root.replaceChildren(this.#wrapper);
    followScheme(this.#element, this.#wrapper);
    this.draw();
    return this;
  }

  draw = () => {
    clearTimeout(this.#pending);
    this.#pending = undefined;
    render(this.view(), this.#wrapper);
  };

  /** For changes that come in floods. */
  drawSoon = () => {
    this.#pending ??= setTimeout(this.draw, REDRAW_MS);
  };

  /** @param {string} selector @param {FocusOptions} [options] */
  focus(selector, options) {
    /** @type {HTMLElement | null} */ (this.#wrapper.querySelector(selector))?.focus(options);
  }
}
