// Grades an attempt by running the author's assertions beside the learner's variables and the run's counters.

import { factsOf } from "./facts.js";

/** @import { Run, Session } from "./session.js" */

/** @typedef {{ passed: boolean, feedback: string }} Grade */

const GRADER = `
def _larder_grade(check, facts):
    import json

    class Facts(dict):
        __getattr__ = dict.__getitem__

    try:
        exec(check, {**globals(), "run": json.loads(facts, object_hook=Facts)})
        feedback = None
    except AssertionError as failure:
        feedback = str(failure) or "That is not the expected result."
    except NameError as failure:
        feedback = f"The check looks for a variable named {failure.name}, and your code has none."
    except Exception as failure:
        feedback = f"Your results are not in the form that the check expects ({failure})."
    print("\\n" + json.dumps(feedback))
`;

/**
 * @param {Session} session Where the attempt has just run.
 * @param {Run} run
 * @param {string} check Python that raises AssertionError, with the feedback, if the attempt falls short.
 * @param {AbortSignal} [signal]
 * @returns {Promise<Grade>}
 */
export async function grade(session, run, check, signal) {
  if (run.error !== null) {
    return {
      passed: false,
      feedback: "The script has to run to its end before it can be checked.",
    };
  }
  // A JSON string is also a Python string literal.
  const literals = [check, JSON.stringify(factsOf(run))].map((text) => JSON.stringify(text));
  const { stdout, error } = await session.inspect(`${GRADER}\n_larder_grade(${literals})`, signal);
  const verdict = stdout.trimEnd().split("\n").at(-1) ?? "";
  if (verdict === "null") return { passed: true, feedback: "" };
  if (verdict.startsWith('"')) return { passed: false, feedback: JSON.parse(verdict) };
  return { passed: false, feedback: `The check could not finish. ${error ?? ""}`.trim() };
}
