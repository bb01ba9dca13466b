// What cells, exercises and comparisons have in common: editors, prerequisites, and running one thing at a time.

import { audit } from "../state/audit.js";
import { sum } from "../state/format.js";
import { prerequisitesOf } from "../state/prerequisites.js";
import { stagesReport } from "../state/rest-report.js";
import { Session } from "../state/session.js";
import { Editor } from "./editor.js";
import { CodeElement } from "./facade.js";
import { Panel } from "./panel.js";
import { own, sandbox } from "./runtimes.js";

/** @import { Declared } from "../state/prerequisites.js" */
/** @import { Run } from "../state/session.js" */
/** @import { Script } from "../state/trace.js" */

/**
 * A run as it is shown.
 * @typedef {object} Shown
 * @property {string} label
 * @property {Run | null} run Null until its turn.
 * @property {string} tab The detail that is open, if any.
 * @property {() => Promise<string>} [rest]
 * @property {{ path: string, size: number, read: () => Promise<Blob> }[]} files What the script wrote.
 */

/** @typedef {{ script: Script, before: Script[], signal: AbortSignal }} Request */
/** @typedef {{ stdout: string, error: string | null }} Result */

const MOST_KEPT_BYTES = 50e6;

/** @type {WeakMap<Element, string>} */
const scriptNames = new WeakMap();
let unnamedScripts = 0;

/** @param {string} [label] @returns {Shown} */
export const newShown = (label = "") => ({ label, run: null, tab: "", files: [] });

export class CodePanel extends Panel {
  /** @type {Shown[]} What the latest work has run, or will. */
  current = [];
  /** Why the latest work could not start. */
  failure = "";
  /** @type {{ name: string, text: string }[] | null} Set while the drawer is open. */
  snippets = null;
  /** Announces the result of a button that changes nothing else on the screen. */
  message = "";
  #waiting = 0;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /** @param {CodeElement} element */
  constructor(element) {
    super(element);
    this.element = element;
    this.host = element.hasAttribute("sandboxed") ? sandbox : own;
    this.editors = element.drafts.map((draft, index) => {
      const name = [this.labels[index], "Python code"].filter(Boolean).join(": ");
      const context = () =>
        this.#declared()
          .map((cell) => cell.element.code)
          .join("\n");
      const editor = new Editor({ draft, root: element.root, name, context, onRun: this.press });
      draft.onChange = () => {
        editor.show(draft.code);
        this.snippets = null;
        this.draw();
      };
      return editor;
    });
    this.host.runtime.status.subscribe(() => this.busy && this.drawSoon());
  }

  get labels() {
    return [""];
  }

  get busy() {
    return this.#waiting > 0;
  }

  /** The URLs in its `files` attribute, and in those of its prerequisites. */
  get fileUrls() {
    const urls = [...this.#earlierCells(), this.element].flatMap((cell) => words(cell, "files"));
    return [...new Set(urls.map((url) => new URL(url, document.baseURI).href))];
  }

  /** @param {Request[]} _requests One for each script. @returns {Promise<Result[]>} */
  perform(_requests) {
    throw new TypeError("Each panel runs its scripts in its own way.");
  }

  press = () => {
    if (!this.busy) this.element.run();
  };

  /** @param {string[]} codes @param {AbortSignal} signal */
  async run(codes, signal) {
    const results = await this.work(codes, signal, (requests) => this.perform(requests));
    this.element.dispatchEvent(new CustomEvent("larder-run", { bubbles: true, detail: results }));
    return results;
  }

  /**
   * Does `job` after the panel's earlier work, once its files are attached.
   * @param {string[]} codes
   * @param {AbortSignal} signal
   * @param {(requests: Request[]) => Promise<Result[]>} job
   */
  async work(codes, signal, job) {
    const attempt = async () => {
      Object.assign(this, { failure: "", message: "", current: [] });
      this.draw();
      const before = this.prerequisites();
      await Promise.race([this.host.attach(this.fileUrls), aborted(signal)]);
      return job(
        codes.map((code) => ({ script: { name: scriptName(this.element), code }, before, signal })),
      );
    };
    this.#waiting++;
    const done = this.#queue.then(attempt).catch((error) => {
      this.failure = error.message;
      return codes.map(() => ({ stdout: "", error: this.failure }));
    });
    this.#queue = done;
    const results = await done;
    this.#waiting--;
    this.draw();
    return results;
  }

  /** @returns {Script[]} */
  prerequisites() {
    return this.#earlierCells().map((cell) => ({ name: scriptName(cell), code: cell.code }));
  }

  #earlierCells() {
    const page = this.#declared();
    const self =
      page.find(({ element }) => element === this.element) ?? declarationOf(this.element);
    return prerequisitesOf(self, page).map(({ element }) => element);
  }

  /** Runs a script in `session`, showing it as it goes. @param {Session} session @param {Request} request @param {Shown} shown */
  async runIn(session, request, shown) {
    const run = await session.run({
      ...request,
      onChange: (latest) => {
        shown.run = latest;
        this.drawSoon();
      },
    });
    const { runtime } = this.host;
    shown.rest = () => stagesReport(session);
    const written = run.stopped ? [] : await runtime.listFiles(session.name);
    shown.files = written.map((file) => ({
      ...file,
      read: () => runtime.readFile(session.name, file.path),
    }));
    return run;
  }

  /**
   * Runs a script in a session of its own, keeping what the evidence needs before that is closed.
   * @param {Request} request
   * @param {Shown} shown
   * @param {(run: Run, session: Session) => Promise<void>} [afterwards]
   */
  runFresh(request, shown, afterwards) {
    return Session.borrow(this.host.runtime, async (session) => {
      const run = await this.runIn(session, request, shown);
      const report =
        run.log.jobs > 0 && !run.stopped ? await stagesReport(session, request.signal) : "";
      shown.rest = async () => report;
      if (sum(shown.files, ({ size }) => size) > MOST_KEPT_BYTES) shown.files = [];
      for (const file of shown.files) {
        const contents = await file.read();
        file.read = async () => contents;
      }
      await afterwards?.(run, session);
      return run;
    });
  }

  /** Runs each script in turn, afresh. @param {Request[]} requests @param {Shown[]} sides */
  async runSides(requests, sides) {
    this.current = sides;
    const runs = [];
    for (const [index, request] of requests.entries())
      runs.push(await this.runFresh(request, sides[index]));
    return runs;
  }

  /** Marks a run's error and audit in its editor. @param {Run} run @param {number} [index] @returns {Result} */
  conclude(run, index = 0) {
    const { script, stdout, error, errorLine, trace, stopped } = run;
    const findings = audit(trace).filter(
      ({ place }) =>
        place.file === script.name &&
        script.code.split("\n")[place.line - 1]?.trim() === place.text,
    );
    const marks = findings.map(({ place, tone, verdict }) => ({
      line: place.line,
      tone,
      text: verdict,
    }));
    if (errorLine && !stopped) marks.push({ line: errorLine, tone: "bad", text: "Error" });
    this.editors[index].mark(script.code, marks);
    return { stdout, error };
  }

  /** The page's cells that run in the same runtime as this one. */
  #declared() {
    const root = /** @type {ParentNode} */ (this.element.getRootNode());
    return [...root.querySelectorAll("larder-cell, larder-exercise")]
      .filter((element) => element instanceof CodeElement)
      .filter(
        (element) => element.hasAttribute("sandboxed") === this.element.hasAttribute("sandboxed"),
      )
      .map(declarationOf);
  }
}

/** @param {Element} element @param {string} attribute */
const words = (element, attribute) =>
  element.getAttribute(attribute)?.split(/\s+/).filter(Boolean) ?? [];

/** @param {AbortSignal} signal */
const aborted = (signal) =>
  new Promise((resolve) =>
    signal.aborted ? resolve(null) : signal.addEventListener("abort", resolve),
  );

/** @param {CodeElement} element @returns {Declared & { element: CodeElement }} */
export function declarationOf(element) {
  const kind = element.hasAttribute("setup") ? "setup" : element.localName.replace("larder-", "");
  return {
    element,
    id: element.id,
    kind: /** @type {Declared["kind"]} */ (kind),
    session: element.getAttribute("session") || "default",
    needs: words(element, "needs"),
  };
}

/** @param {Element} element */
function scriptName(element) {
  const name =
    scriptNames.get(element) ??
    `${element.id.replace(/[^\w-]/g, "_") || `cell_${++unnamedScripts}`}.py`;
  scriptNames.set(element, name);
  return name;
}
