// The light part of an element: its public API, and a plain view of its code until its panel has loaded.

import { Draft } from "../state/draft.js";
import { savedId, savedWork } from "./location.js";
import placeholderStyles from "./styles/placeholder.css";

/** @import { CodePanel } from "./code-panel.js" */
/** @import { Panel } from "./panel.js" */

/** @param {string} css */
export function styleSheet(css) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  return sheet;
}

export const savesData = Boolean(
  /** @type {{ connection?: { saveData: boolean } }} */ (navigator).connection?.saveData,
);

const placeholderSheet = styleSheet(placeholderStyles);

/** @type {Promise<unknown>} Runs start in the order they were asked for, whichever panel loads first. */
let lastReady = Promise.resolve();

/** Makes runs that are asked for from now on wait. @param {Promise<unknown>} work */
export function delayRuns(work) {
  lastReady = Promise.allSettled([lastReady, work]);
}

const nearViewport = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      // If the chunk can't be fetched, the code stays readable and run() reports why.
      if (isIntersecting && target instanceof LazyElement) target.panel().catch(() => {});
    }
  },
  { rootMargin: savesData ? "0px" : "600px" },
);

export class LazyElement extends HTMLElement {
  root = this.attachShadow({ mode: "open" });
  /** @type {Promise<Panel> | undefined} */
  #panel;

  constructor() {
    super();
    this.root.adoptedStyleSheets = [placeholderSheet];
  }

  connectedCallback() {
    nearViewport.observe(this);
  }

  disconnectedCallback() {
    nearViewport.unobserve(this);
  }

  /** @returns {Promise<Panel>} */
  createPanel() {
    throw new TypeError("Each element creates its own panel.");
  }

  panel() {
    this.#panel ??= this.createPanel().then(
      (panel) => panel.mount(),
      (error) => {
        this.#panel = undefined;
        throw error;
      },
    );
    return this.#panel;
  }
}

export class CodeElement extends LazyElement {
  /** @type {Draft[] | undefined} */
  #drafts;
  #stopper = new AbortController();
  #textObserver = new MutationObserver(() => this.#followText());

  /** @param {StorageEvent} event */
  #followStorage = ({ key }) => {
    for (const draft of this.#drafts ?? []) draft.follow(key);
  };

  constructor() {
    super();
    const [code, recorded] = [document.createElement("slot"), document.createElement("slot")];
    recorded.name = "recorded";
    this.root.append(code, recorded);
    this.#textObserver.observe(this, { childList: true, characterData: true, subtree: true });
  }

  connectedCallback() {
    super.connectedCallback();
    addEventListener("storage", this.#followStorage);
    // A page may have set `code` before this class was defined.
    const early = Object.getOwnPropertyDescriptor(this, "code");
    if (early && Reflect.deleteProperty(this, "code")) this.code = early.value;
  }

  disconnectedCallback() {
    super.disconnectedCallback();
    removeEventListener("storage", this.#followStorage);
  }

  get ownNodes() {
    return [...this.childNodes].filter(
      (node) => node instanceof Text || (node instanceof Element && !node.slot),
    );
  }

  /** For each script, the nodes whose text it is. @returns {Node[][]} */
  get sources() {
    return [this.ownNodes];
  }

  get drafts() {
    if (this.#textObserver.takeRecords().length > 0) this.#followText();
    this.#drafts ??= this.sources.map((nodes, index) => {
      const isKept = this.id && !this.hasAttribute("sandboxed");
      const id = savedId(index > 0 ? `${this.id}/${index}` : this.id);
      return new Draft(codeOf(nodes), isKept ? { work: savedWork, id } : null);
    });
    return this.#drafts;
  }

  get code() {
    return this.drafts[0].code;
  }

  set code(code) {
    this.drafts[0].edit(String(code));
  }

  /** Gives `{ stdout, error }`, or for a comparison an array of two. */
  async run() {
    const { signal } = this.#stopper;
    const codes = this.drafts.map(({ code }) => code);
    const ready = lastReady.then(() => this.panel());
    lastReady = ready.catch(() => {});
    const panel = /** @type {CodePanel} */ (await ready);
    const results = await panel.run(codes, signal);
    return results.length > 1 ? results : results[0];
  }

  stop() {
    this.#stopper.abort();
    this.#stopper = new AbortController();
  }

  /** Aborts when `stop()` is next called. */
  get stopSignal() {
    return this.#stopper.signal;
  }

  #followText() {
    for (const [index, draft] of this.#drafts?.entries() ?? []) {
      const original = codeOf(this.sources[index]);
      if (original !== draft.original) draft.rebase(original);
    }
  }
}

/** The nodes' text, without the indentation and blank lines of the HTML around it. @param {Node[]} nodes */
function codeOf(nodes) {
  const text = nodes
    .map((node) => node.textContent)
    .join("")
    .replace(/^\s*\n/, "")
    .trimEnd();
  const [margin] = text.match(/^[ \t]*/) ?? [""];
  return text.replace(new RegExp(`^${margin}`, "gm"), "");
}
