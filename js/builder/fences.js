// Turns a page's fenced blocks into cells, comparisons, exercises and questions.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { GuideError } from "./guide-error.js";

/** @import { Position } from "./guide-error.js" */

/** @typedef {Position & { code: string, label: string }} Source Code, and where its first line is. */

/**
 * @typedef {object} Cell
 * @property {"setup" | "cell" | "exercise" | "compare"} kind
 * @property {string} id
 * @property {Position} position
 * @property {string} session
 * @property {string[]} needs
 * @property {boolean} fresh
 * @property {boolean} hidden
 * @property {boolean} fails The cell is meant to end in an error.
 * @property {Source[]} sources Two for a comparison, otherwise one.
 * @property {string[]} hints Markdown.
 * @property {Source} [solution]
 * @property {Source} [check]
 */

/**
 * @typedef {object} Question
 * @property {"question"} kind
 * @property {string} id
 * @property {Position} position
 * @property {string} about The cell whose outcome is to be predicted, if any.
 * @property {string} prompt Markdown, as are the answers.
 * @property {{ text: string, feedback: string, right: boolean }[]} answers
 */

/** @typedef {Cell | Question} Block */
/** @typedef {{ role: string, options: Record<string, string>, body: string, position: Position }} Fence */

/** @type {Record<string, string[]>} The options that each role takes. */
const OPTIONS = {
  setup: ["id", "session", "src", "hidden"],
  cell: ["id", "session", "src", "needs", "fresh", "fails"],
  compare: ["id", "src", "needs", "label"],
  exercise: ["id", "session", "src", "needs"],
  solution: ["src"],
  check: ["src"],
  hint: [],
  question: ["id", "about"],
};

/**
 * @param {string} info The words after the opening backticks.
 * @param {string} body
 * @param {Position} position
 * @returns {Fence | null} Null for a block that is only to be shown.
 */
export function readFence(info, body, position) {
  const words = [...info.matchAll(/([^\s=]+)(?:=(?:"([^"]*)"|(\S*)))?/g)];
  const isPython = words[0]?.[1] === "python";
  const [first, ...rest] = isPython ? words.slice(1) : words;
  const role = first?.[1];
  if (!role || (!isPython && role !== "hint" && role !== "question")) return null;
  if (!Object.hasOwn(OPTIONS, role)) {
    throw new GuideError(
      position,
      `"${role}" is not a kind of block. Use one of: ${Object.keys(OPTIONS).join(", ")}.`,
    );
  }
  const options = Object.fromEntries(
    rest.map(([, name, quoted, bare]) => [name, quoted ?? bare ?? ""]),
  );
  const unknown = Object.keys(options).find((name) => !OPTIONS[role].includes(name));
  if (unknown) {
    throw new GuideError(
      position,
      `A ${role} block has no option "${unknown}". It takes: ${OPTIONS[role].join(", ") || "none"}.`,
    );
  }
  if (OPTIONS[role].includes("id") && !/^[a-z][\w-]*$/i.test(options.id ?? "")) {
    throw new GuideError(
      position,
      `This ${role} needs an id, such as id=first-try. Saved work is filed under it.`,
    );
  }
  return { role, options, body: body.trimEnd(), position };
}

/**
 * Adds a fence to the page's blocks.
 * @param {Fence} fence
 * @param {Block[]} blocks
 * @param {string} folder The guide's, where `src` files are.
 * @returns {Block | null} Null if the fence became part of the block before it.
 */
export function addFence(fence, blocks, folder) {
  const { role, options, position } = fence;
  const last = blocks.at(-1);
  if (role === "hint" || role === "solution" || role === "check") {
    if (last?.kind !== "exercise")
      throw new GuideError(position, `A ${role} must follow an exercise.`);
    if (role === "hint") last.hints.push(fence.body);
    else if (last[role])
      throw new GuideError(position, `The exercise "${last.id}" already has a ${role}.`);
    else last[role] = sourceOf(fence, folder);
    return null;
  }
  if (
    role === "compare" &&
    last?.kind === "compare" &&
    last.id === options.id &&
    last.sources.length === 1
  ) {
    last.sources.push(sourceOf(fence, folder));
    last.needs.push(...needsOf(fence));
    return null;
  }
  if (blocks.some(({ id }) => id === options.id))
    throw new GuideError(position, `The id "${options.id}" is already in use.`);
  const block = role === "question" ? questionOf(fence) : cellOf(fence, folder);
  blocks.push(block);
  return block;
}

/** @param {Fence} fence */
const needsOf = ({ options }) => options.needs?.split(/[\s,]+/).filter(Boolean) ?? [];

/** @param {Fence} fence @param {string} folder @returns {Cell} */
function cellOf(fence, folder) {
  const { role, options, position } = fence;
  return {
    kind: /** @type {Cell["kind"]} */ (role),
    id: options.id,
    position,
    session: options.session ?? "default",
    needs: needsOf(fence),
    fresh: "fresh" in options,
    hidden: "hidden" in options,
    fails: "fails" in options,
    sources: [sourceOf(fence, folder)],
    hints: [],
  };
}

/** @param {Fence} fence @param {string} folder @returns {Source} */
function sourceOf({ options, body, position }, folder) {
  const label = options.label ?? "";
  if (!("src" in options))
    return { path: position.path, line: position.line + 1, code: body, label };
  const path = join(folder, options.src);
  if (!options.src || !existsSync(path))
    throw new GuideError(position, `There is no file ${path}.`);
  const shared = readFileSync(path, "utf8").replaceAll("\r\n", "\n").trimEnd();
  return { path, line: 1, code: body ? `${shared}\n\n\n${body}` : shared, label };
}

/** @param {Fence} fence @returns {Question} */
function questionOf({ options, body, position }) {
  const [prompt, ...items] = body.split(/^- (?=\[[ x]\] )/m);
  const answers = items.map((item) => {
    const [text, ...feedback] = item.slice("[x] ".length).split("\n");
    return { text, feedback: feedback.join(" ").trim(), right: item.startsWith("[x]") };
  });
  if (answers.length < 2 || answers.filter(({ right }) => right).length !== 1) {
    throw new GuideError(
      position,
      'A question needs one right answer, "- [x] ...", and at least one wrong one, "- [ ] ...".',
    );
  }
  return {
    kind: "question",
    id: options.id,
    position,
    about: options.about ?? "",
    prompt: prompt.trim(),
    answers,
  };
}
