// The panel of <larder-exercise>: a cell that is graded after each run, with hints and a solution.

import { html } from "lit-html";
import { grade } from "../state/grader.js";
import { CellPanel } from "./cell-panel.js";
import { savedId, savedWork } from "./location.js";

/** @import { Grade } from "../state/grader.js" */
/** @import { Request } from "./code-panel.js" */

export class ExercisePanel extends CellPanel {
  /** @type {Grade | null} */
  #grade = null;
  #hintsShown = 0;
  #solutionShown = false;

  get isFresh() {
    return true;
  }

  get #passed() {
    return this.#grade?.passed || savedWork.read("progress", savedId(this.element.id))?.passed;
  }

  /** @param {string} slot */
  #part(slot) {
    return this.element.querySelector(`:scope > [slot="${slot}"]`);
  }

  /** @param {Request[]} requests */
  async perform([request]) {
    this.#grade = null;
    const check = this.#part("check")?.textContent ?? "assert False, 'This exercise has no check.'";
    const run = await this.runFresh(request, this.begin(), async (attempt, session) => {
      if (attempt.stopped) return;
      this.#grade = await grade(session, attempt, check, request.signal);
      if (!this.#grade.passed || !this.element.id) return;
      const saved = savedWork.write("progress", savedId(this.element.id), { passed: true });
      if (!saved) this.message = "Passed, but this browser would not save your progress.";
    });
    return [this.conclude(run)];
  }

  #showHint = () => {
    if (this.#part(`hint-${this.#hintsShown + 1}`)) this.#hintsShown++;
    this.draw();
  };

  #toggleSolution = () => {
    this.#solutionShown = !this.#solutionShown;
    this.draw();
  };

  view() {
    const hintsLeft = this.#part(`hint-${this.#hintsShown + 1}`) !== null;
    const buttons = html`
      ${
        this.#part("hint-1") &&
        html`<button @click=${this.#showHint} aria-disabled=${!hintsLeft}>${this.#hintsShown > 0 ? "Next hint" : "Hint"}</button>`
      }
      ${this.#part("solution") && html`<button @click=${this.#toggleSolution} aria-expanded=${this.#solutionShown}>Solution</button>`}`;
    const hints = Array.from(
      { length: this.#hintsShown },
      (_, index) =>
        html`<div class="hint"><b>Hint ${index + 1}</b><slot name="hint-${index + 1}"></slot></div>`,
    );
    return html`<div class="card exercise">
      ${this.codeView(this.#passed ? "Exercise ✓ passed" : "Exercise", { controls: false, verb: "Run and check", buttons })}
      <div aria-live="polite">${this.#gradeView()}${hints}</div>
      ${this.#solutionShown ? html`<div class="hint solution"><b>One solution</b><slot name="solution"></slot></div>` : null}
      ${this.resultView()}
    </div>`;
  }

  #gradeView() {
    if (!this.#grade) return null;
    const { passed, feedback } = this.#grade;
    return passed
      ? html`<p class="grade good"><b>Passed.</b> Well done. Open Solution to see how yours compares.</p>`
      : html`<p class="grade mixed"><b>Not yet.</b> ${feedback}</p>`;
  }
}
