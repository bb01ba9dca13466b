// An author's mistake, reported with the place to fix it.

/** @typedef {{ path: string, line: number }} Position */

export class GuideError extends Error {
  name = "GuideError";

  /** @param {Position} position @param {string} problem */
  constructor(position, problem) {
    super(located(position, problem));
  }
}

/** @param {Position} position @param {string} problem */
export const located = ({ path, line }, problem) => `${path}:${line}: ${problem}`;
