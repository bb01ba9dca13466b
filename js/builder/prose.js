// Renders a page's Markdown, with its blocks and recorded figures in place.

import { cellBlock, pythonBlock, questionBlock } from "./blocks.js";
import { FIGURE, figure } from "./figures.js";
import { Markup, markup } from "./markup.js";
import { newMarkdown } from "./source.js";

/** @import { Block } from "./fences.js" */
/** @import { Recordings } from "./record.js" */
/** @import { Page } from "./source.js" */

/**
 * @param {Page} page
 * @param {Recordings | null} recordings
 * @param {string} files The URLs of the guide's CSV files, as seen from the page.
 */
export function renderProse(page, recordings, files) {
  const markdown = newMarkdown();
  const { rules } = markdown.renderer;
  const blocks = [...page.fences.values()];
  const ids = new Set(blocks.map((block) => block?.id));
  const prose = {
    block: (/** @type {string} */ text) => new Markup(markdown.render(text)),
    inline: (/** @type {string} */ text) => new Markup(markdown.renderInline(text)),
  };
  let line = 1;

  /** @param {Block} block */
  function renderBlock(block) {
    if (block.kind === "question") return questionBlock(block, prose);
    const predicted = blocks.some(
      (other) => other?.kind === "question" && other.about === block.id,
    );
    return cellBlock(block, { runs: recordings?.runs.get(block) ?? [], files, predicted, prose });
  }

  rules.fence = (tokens, index) => {
    const token = tokens[index];
    const block = page.fences.get(token);
    if (block !== undefined) return block ? renderBlock(block).text : "";
    const code = token.content.trimEnd();
    return (
      token.info.trim() === "python" ? pythonBlock(code) : markup`<pre><code>${code}</code></pre>`
    ).text;
  };
  rules.text = (tokens, index) =>
    markup`${tokens[index].content}`.text.replace(FIGURE, (_, reference, rounded) => {
      const position = { path: page.path, line };
      return figure(reference, { rounded: Boolean(rounded), page, recordings, position }).text;
    });
  rules.heading_open = (tokens, index) => {
    let id =
      tokens[index + 1].content
        .toLowerCase()
        .match(/[\p{L}\d]+/gu)
        ?.join("-") ?? "section";
    while (ids.has(id)) id += "-";
    ids.add(id);
    return markup`<${tokens[index].tag} id="${id}">`.text;
  };
  rules.table_open = () =>
    '<div class="table" tabindex="0" role="group" aria-label="Table"><table>';
  rules.table_close = () => "</table></div>\n";

  // One top-level element at a time, to know the line of a bad figure.
  const starts = page.tokens.flatMap((token, index) =>
    token.level === 0 && token.map ? [index] : [],
  );
  const parts = starts.map((start, index) => {
    line = (page.tokens[start].map?.[0] ?? 0) + 1;
    return markdown.renderer.render(
      page.tokens.slice(start, starts[index + 1]),
      markdown.options,
      {},
    );
  });
  return new Markup(parts.join(""));
}
