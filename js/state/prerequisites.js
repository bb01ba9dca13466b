// Which cells must run before a cell, so that any cell can be the first one pressed.

/**
 * @typedef {object} Declared
 * @property {string} id
 * @property {string} session
 * @property {string[]} needs
 * @property {"setup" | "cell" | "exercise" | "compare"} kind
 */

/**
 * The set-up cells of its session (a comparison has none), then what it needs, deepest first.
 * @template {Declared} Cell
 * @param {Cell} cell
 * @param {Cell[]} page Every cell of the page, in order.
 * @returns {Cell[]}
 * @throws If a cell needs one that is missing, or needs itself.
 */
export function prerequisitesOf(cell, page) {
  const isSetUp = (/** @type {Cell} */ other) =>
    other.kind === "setup" && other.session === cell.session;
  const ordered = new Set(["cell", "exercise"].includes(cell.kind) ? page.filter(isSetUp) : []);

  /** @param {Cell} current @param {Cell[]} path */
  function visit(current, path) {
    for (const id of current.needs) {
      const needed = page.find((other) => other.id === id && other.kind !== "compare");
      if (!needed) throw new Error(`This cell needs "${id}", but no cell on the page has that id.`);
      if (path.includes(needed)) throw new Error(`The cell "${id}" needs itself to run first.`);
      if (ordered.has(needed)) continue;
      visit(needed, [...path, needed]);
      ordered.add(needed);
    }
  }
  visit(cell, [cell]);
  return [...ordered];
}
