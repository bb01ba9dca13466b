// Multiple-choice questions. A prediction is marked only once its cell has run.

import { savedId, savedWork } from "../location.js";
import { all, make } from "./dom.js";

export function enableQuestions() {
  for (const question of all(".question")) enable(question);
}

/** @param {HTMLElement} question */
function enable(question) {
  const answers = all(":scope > ul > li", question);
  const [feedback] = all(".feedback", question);
  const cell = document.getElementById(question.dataset.about ?? "");
  let chosen = savedWork.read("progress", savedId(question.id))?.answer ?? -1;
  let revealed = cell === null || chosen >= 0;

  function reveal() {
    revealed = true;
    show();
  }

  function show() {
    const answer = answers[chosen];
    if (!answer) return;
    const passed = answer.hasAttribute("data-right");
    for (const other of answers)
      other.querySelector("button")?.setAttribute("aria-pressed", String(other === answer));
    if (!revealed) {
      const tell = make("button", "Just tell me", {
        onclick() {
          answer.querySelector("button")?.focus();
          reveal();
        },
      });
      feedback.replaceChildren("Now run the code below to find out. ", tell);
      return;
    }
    question.dataset.result = passed ? "right" : "wrong";
    const reason = answer.querySelector("template")?.content.cloneNode(true) ?? "";
    feedback.replaceChildren(make("b", passed ? "Right. " : "Not quite. "), reason);
    savedWork.write("progress", savedId(question.id), { passed, answer: chosen });
  }

  for (const [index, answer] of answers.entries()) {
    answer.querySelector("button")?.addEventListener("click", () => {
      chosen = index;
      show();
    });
  }
  cell?.addEventListener("larder-run", reveal);
  show();
}
