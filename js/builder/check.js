// Runs every cell and exercise of a guide, and reports what a learner would trip over.

import { grade } from "../state/grader.js";
import { GuideError, located } from "./guide-error.js";
import { runOnSpark, sparkDifference } from "./real-spark.js";
import { requireExpectedEnd, runTask, tasksOf, withRuntime } from "./scripts.js";
import { readGuide } from "./source.js";

/** @import { Run, Session } from "../state/session.js" */
/** @import { Outcome } from "./real-spark.js" */
/** @import { Task } from "./scripts.js" */

/**
 * @param {object} options
 * @param {string} options.source
 * @param {boolean | Record<string, Outcome>} [options.spark] Also compare with real PySpark, or with
 *   what it gave on an earlier day.
 * @returns {Promise<{ checked: number, problems: string[] }>}
 */
export async function checkGuide({ source, spark = false }) {
  const guide = readGuide(source);
  const tasks = tasksOf(guide);
  const onSpark = spark === true ? await runOnSpark(guide, tasks) : spark;
  /** @type {string[]} */
  const problems = [];
  await withRuntime(guide, async (runtime) => {
    for (const task of tasks) {
      await runTask(runtime, task, async (run, session) => {
        const difference = onSpark && sparkDifference(task, run, onSpark[task.key]);
        if (difference) problems.push(located(task.source, difference));
        await requireSound(task, run, session);
      }).catch((error) => {
        if (!(error instanceof GuideError)) throw error;
        problems.push(error.message);
      });
    }
  });
  return { checked: tasks.length, problems };
}

/** A solution must pass, and starting code must not. @param {Task} task @param {Run} run @param {Session} session */
async function requireSound(task, run, session) {
  const { cell, source } = task;
  const isSolution = source === cell.solution;
  if (!cell.check || isSolution) requireExpectedEnd(task, run);
  if (!cell.check) return;
  const { passed, feedback } = await grade(session, run, cell.check.code);
  if (isSolution && !passed)
    throw new GuideError(source, `The solution of "${cell.id}" fails its check: ${feedback}`);
  if (!isSolution && passed)
    throw new GuideError(source, `The starting code of "${cell.id}" already passes its check.`);
}
