// The CodeMirror editor of a draft, with the audit's verdicts marked on their lines.

import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
} from "@codemirror/autocomplete";
import {
  defaultKeymap,
  history,
  historyKeymap,
  indentLess,
  indentMore,
} from "@codemirror/commands";
import { python, pythonLanguage } from "@codemirror/lang-python";
import {
  bracketMatching,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { Compartment } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { completeSpark } from "./completion.js";

/** @import { Draft } from "../state/draft.js" */

/** @typedef {{ line: number, tone: string, text: string }} Mark */

const KEYS = "Shift Enter runs. After you type, Tab indents; press Escape, then Tab, to move on.";

export class Editor {
  #view;
  #marks = new Compartment();
  #contrast = new Compartment();
  /** @type {string | undefined} */
  #contrasted;
  /** Tab passes through the editor until the learner clicks or types in it. */
  #tabIndents = false;

  /**
   * @param {object} options
   * @param {Draft} options.draft
   * @param {ShadowRoot} options.root
   * @param {string} options.name For screen readers.
   * @param {() => string} options.context Code whose column names are worth completing.
   * @param {() => void} options.onRun
   */
  constructor({ draft, root, name, context, onRun }) {
    const run = () => {
      onRun();
      return true;
    };
    /** @param {boolean} on */
    const setTabIndents = (on) => () => {
      this.#tabIndents = on;
      return false;
    };
    this.#view = new EditorView({
      root,
      doc: draft.code,
      extensions: [
        keymap.of([
          { key: "Shift-Enter", run },
          { key: "Mod-Enter", run },
          { key: "Escape", run: setTabIndents(false) },
          {
            key: "Tab",
            run: (view) => this.#tabIndents && (acceptCompletion(view) || indentMore(view)),
            shift: (view) => this.#tabIndents && indentLess(view),
          },
          ...closeBracketsKeymap,
          ...defaultKeymap,
          ...historyKeymap,
        ]),
        EditorView.domEventHandlers({
          pointerdown: setTabIndents(true),
          blur: setTabIndents(false),
        }),
        EditorView.updateListener.of(({ docChanged, state, transactions }) => {
          if (!docChanged) return;
          if (transactions.some((change) => change.isUserEvent("input"))) this.#tabIndents = true;
          const code = state.doc.toString();
          // CodeMirror allows no dispatch from within an update, and a changed draft redraws its editors.
          queueMicrotask(() => {
            this.mark(code, []);
            if (code === this.#code && code !== draft.code) draft.edit(code);
          });
        }),
        EditorView.contentAttributes.of({
          "aria-label": name,
          "aria-description": KEYS,
          tabindex: "0",
        }),
        EditorView.lineWrapping,
        [
          lineNumbers(),
          history(),
          bracketMatching(),
          closeBrackets(),
          indentOnInput(),
          indentUnit.of("    "),
        ],
        [python(), syntaxHighlighting(classHighlighter), autocompletion({ icons: false })],
        pythonLanguage.data.of({ autocomplete: completeSpark(context) }),
        [this.#marks.of([]), this.#contrast.of([])],
      ],
    });
  }

  get dom() {
    return this.#view.dom;
  }

  get #code() {
    return this.#view.state.doc.toString();
  }

  /** Replaces the text, as a step that can be undone. @param {string} code */
  show(code) {
    if (code !== this.#code)
      this.#view.dispatch({ changes: { from: 0, to: this.#view.state.doc.length, insert: code } });
  }

  /** @param {string} code What the marks are about. They are dropped if it has been edited. @param {Mark[]} marks */
  mark(code, marks) {
    if (code !== this.#code) return;
    const byLine = new Map(marks.map((mark) => [mark.line, mark]));
    const lines = [...byLine.values()].map(({ line, tone, text }) => ({
      line,
      attributes: { class: `marked ${tone}`, "data-mark": text },
    }));
    this.#decorate(this.#marks, lines);
  }

  /** Shades the lines that another script lacks. @param {string} other */
  contrast(other) {
    if (this.#contrasted === `${this.#code}\0${other}`) return;
    this.#contrasted = `${this.#code}\0${other}`;
    const theirs = new Set(["", ...other.split("\n")]);
    const lines = this.#code
      .split("\n")
      .flatMap((text, index) => (theirs.has(text) ? [] : [index + 1]));
    this.#decorate(
      this.#contrast,
      lines.map((line) => ({ line, attributes: { class: "differs" } })),
    );
  }

  /** @param {Compartment} layer @param {{ line: number, attributes: Record<string, string> }[]} lines */
  #decorate(layer, lines) {
    const { doc } = this.#view.state;
    const ranges = lines
      .filter(({ line }) => line >= 1 && line <= doc.lines)
      .map(({ line, attributes }) => Decoration.line({ attributes }).range(doc.line(line).from));
    const decorations = EditorView.decorations.of((view) =>
      view.state.doc === doc ? Decoration.set(ranges, true) : Decoration.none,
    );
    this.#view.dispatch({ effects: layer.reconfigure(decorations) });
  }
}
