// Runs one of a page's scripts as a learner's first press would: in a new session, after its prerequisites.

import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { createNodeRuntime } from "../client/node.js";
import { prerequisitesOf } from "../state/prerequisites.js";
import { Session } from "../state/session.js";
import { GuideError } from "./guide-error.js";

/** @import { Runtime } from "../client/runtime.js" */
/** @import { Run } from "../state/session.js" */
/** @import { Script } from "../state/trace.js" */
/** @import { Cell, Source } from "./fences.js" */
/** @import { Guide, Page } from "./source.js" */

/** @typedef {{ key: string, cell: Cell, source: Source, script: Script, before: Script[] }} Task */

const TIME_LIMIT_MS = 300_000;

/** @param {Page} page @param {Cell} cell @param {Source} source @returns {Task} */
export function taskOf(page, cell, source) {
  const side = cell.kind === "compare" ? `[${cell.sources.indexOf(source)}]` : "";
  return {
    key: `${page.url}#${cell.id}${side}${source === cell.solution ? ":solution" : ""}`,
    cell,
    source,
    script: { name: `${cell.id}.py`, code: source.code },
    before: prerequisitesOf(cell, page.cells).map(({ id, sources }) => ({
      name: `${id}.py`,
      code: sources[0].code,
    })),
  };
}

/** Every script that a learner can run, solutions included. @param {Guide} guide */
export function tasksOf({ home, lessons }) {
  return [home, ...lessons].flatMap((page) =>
    page.cells.flatMap((cell) =>
      cell.sources.concat(cell.solution ?? []).map((source) => taskOf(page, cell, source)),
    ),
  );
}

/**
 * Lends a runtime that has the guide's CSV files.
 * @template Result
 * @param {Guide} guide
 * @param {(runtime: Runtime) => Promise<Result>} work
 */
export async function withRuntime(guide, work) {
  const runtime = createNodeRuntime();
  try {
    for (const path of guide.dataFiles)
      await runtime.addFile(basename(path), new Blob([await readFile(path)]));
    return await work(runtime);
  } finally {
    runtime.close();
  }
}

/**
 * @template Result
 * @param {Runtime} runtime
 * @param {Task} task
 * @param {(run: Run, session: Session) => Result | Promise<Result>} judge Called while the session is open.
 */
export function runTask(runtime, { script, before }, judge) {
  const signal = AbortSignal.timeout(TIME_LIMIT_MS);
  return Session.borrow(runtime, async (session) =>
    judge(await session.run({ script, before, signal }), session),
  );
}

/** @param {Task} task @param {Run} run @throws {GuideError} Unless the run ended as its author said it would. */
export function requireExpectedEnd({ cell, source }, { error, errorLine, stopped }) {
  const position = { path: source.path, line: source.line + (errorLine ?? 1) - 1 };
  if (stopped)
    throw new GuideError(
      position,
      `"${cell.id}" was stopped after ${TIME_LIMIT_MS / 1000} seconds.`,
    );
  if (error !== null && !cell.fails)
    throw new GuideError(position, `"${cell.id}" failed.\n${error}`);
  if (error === null && cell.fails)
    throw new GuideError(position, `"${cell.id}" is marked "fails", but it ran to its end.`);
}
