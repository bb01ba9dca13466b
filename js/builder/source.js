// Reads a guide's folder: index.md, lessons/*.md, playground.py and its CSV files.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import MarkdownIt from "markdown-it";
import { parse as parseYaml } from "yaml";
import { prerequisitesOf } from "../state/prerequisites.js";
import { addFence, readFence } from "./fences.js";
import { GuideError } from "./guide-error.js";

/** @import { Block, Cell } from "./fences.js" */

/** @typedef {import("markdown-it").Token} Token */

/**
 * @typedef {object} Page
 * @property {string} path
 * @property {string} url From the site's root, such as `lessons/eviction/`.
 * @property {Record<string, string>} front The front matter, which has at least a title.
 * @property {Token[]} tokens
 * @property {Map<Token, Block | null>} fences What each of Larder's fences stands for.
 * @property {Cell[]} cells
 */

/** @typedef {{ name: string, home: Page, lessons: Page[], playground: string, dataFiles: string[] }} Guide */

export const newMarkdown = () => new MarkdownIt({ html: true, typographer: true });

/** @param {string} folder @returns {Guide} */
export function readGuide(folder) {
  const index = join(folder, "index.md");
  if (!existsSync(index))
    throw new GuideError(
      { path: index, line: 1 },
      "This file is missing. `larder new DIR` starts a guide.",
    );
  const home = readPage(index, "", folder);
  /** @type {Page[]} */
  const lessons = [];
  for (const path of filesIn(join(folder, "lessons"), ".md")) {
    const slug = basename(path, ".md").replace(/^\d+-/, "");
    const url = `lessons/${slug}/`;
    if (!/^\w[\w-]*$/.test(slug) || lessons.some((lesson) => lesson.url === url)) {
      throw new GuideError(
        { path, line: 1 },
        "A lesson needs a file name of its own, in letters, digits and hyphens.",
      );
    }
    lessons.push(readPage(path, url, folder));
  }
  const playground =
    [join(folder, "playground.py"), new URL("../../site/playground.py", import.meta.url)].find(
      existsSync,
    ) ?? "";
  return {
    name: home.front.name ?? home.front.title,
    home,
    lessons,
    playground: readFileSync(playground, "utf8").trimEnd(),
    dataFiles: filesIn(folder, ".csv"),
  };
}

/** @param {string} folder @param {string} ending */
function filesIn(folder, ending) {
  const names = existsSync(folder)
    ? readdirSync(folder).filter((name) => name.toLowerCase().endsWith(ending))
    : [];
  return names
    .sort(new Intl.Collator("en", { numeric: true }).compare)
    .map((name) => join(folder, name));
}

/** @param {string} path @param {string} url @param {string} folder @returns {Page} */
function readPage(path, url, folder) {
  const text = new TextDecoder().decode(readFileSync(path));
  const [head = "", yaml = ""] = text.match(/^---\r?\n(.*?)\n---/s) ?? [];
  // Blank lines stand in for the front matter, so that line numbers stay true.
  const tokens = newMarkdown().parse(head.replace(/[^\n]/g, "") + text.slice(head.length), {});
  /** @type {Block[]} */
  const blocks = [];
  /** @type {Page["fences"]} */
  const fences = new Map();
  for (const token of tokens.filter(({ type }) => type === "fence")) {
    const fence = readFence(token.info, token.content, { path, line: (token.map?.[0] ?? 0) + 1 });
    if (fence) fences.set(token, addFence(fence, blocks, folder));
  }
  const cells = blocks.filter((block) => block.kind !== "question");
  for (const block of blocks) {
    const problem = problemOf(block, cells);
    if (problem) throw new GuideError(block.position, problem);
  }
  return { path, url, front: readFront(yaml, path), tokens, fences, cells };
}

/** @param {string} yaml @param {string} path */
function readFront(yaml, path) {
  let front;
  try {
    front = parseYaml(yaml.trimEnd(), { schema: "failsafe" });
  } catch (error) {
    const { message, linePos } = /** @type {import("yaml").YAMLError} */ (error);
    throw new GuideError(
      { path, line: (linePos?.[0].line ?? 0) + 1 },
      `The front matter is not YAML: ${message.split(" at line")[0]}.`,
    );
  }
  if (front?.title) return front;
  throw new GuideError(
    { path, line: 1 },
    'A page starts with "title: ..." between two lines of "---".',
  );
}

/** @param {Block} block @param {Cell[]} cells */
function problemOf(block, cells) {
  if (block.kind === "question") {
    const known = !block.about || cells.some(({ id }) => id === block.about);
    return known ? null : `This question is about "${block.about}", but no cell has that id.`;
  }
  if (block.kind === "compare" && block.sources.length < 2)
    return "A comparison is two compare blocks in a row, with one id.";
  if (block.kind === "exercise" && !(block.solution && block.check))
    return "An exercise needs a solution block and a check block.";
  try {
    prerequisitesOf(block, cells);
    return null;
  } catch (error) {
    return /** @type {Error} */ (error).message;
  }
}
