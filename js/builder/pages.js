// The content of each kind of page: home, lesson, playground, and the bare page that iframes show.

import { basename } from "node:path";
import { ROWS } from "../state/controls.js";
import { size } from "../state/format.js";
import { pythonBlock } from "./blocks.js";
import { GuideError } from "./guide-error.js";
import { rootFrom } from "./layout.js";
import { attributes, markup } from "./markup.js";
import { renderProse } from "./prose.js";

/** @import { Content } from "./layout.js" */
/** @import { Recordings } from "./record.js" */
/** @import { Guide, Page } from "./source.js" */

/** @param {Guide} guide @param {Recordings | null} recordings @returns {Content[]} */
export function pagesOf(guide, recordings) {
  const lessons = guide.lessons.map((lesson) => lessonPage(guide, lesson, recordings));
  return [homePage(guide, recordings), ...lessons, playgroundPage(guide), framedPage(guide)];
}

/** @param {Guide} guide @param {string} url */
function dataUrls(guide, url) {
  return guide.dataFiles
    .map((path) => `${rootFrom(url)}data/${encodeURIComponent(basename(path))}`)
    .join(" ");
}

/** @param {Guide} guide @param {string} url Of the page that shows the list. */
function lessonList(guide, url) {
  const items = guide.lessons.map((lesson) => {
    const exercises = lesson.cells
      .filter(({ kind }) => kind === "exercise")
      .map(({ id }) => `${lesson.url}#${id}`);
    const settings = attributes({
      "aria-current": lesson.url === url && "page",
      "data-exercises": exercises.join(" "),
    });
    const summary = url === "" && markup`<span class="summary">${lesson.front.summary}</span>`;
    return markup`
<li><a href="${rootFrom(url)}${lesson.url}"${settings}><span class="title">${lesson.front.title}</span>${summary}<span class="tally"></span></a></li>`;
  });
  return markup`<ol class="lesson-list">${items}</ol>`;
}

/** @param {Guide} guide @param {Recordings | null} recordings @returns {Content} */
function homePage(guide, recordings) {
  const { home, lessons } = guide;
  const { title, summary } = home.front;
  const main = markup`<main id="content">
<div class="hero">
<div>
<h1>${title}</h1>
<p class="lead">${summary}</p>
<p class="actions">${lessons[0] && markup`<a class="button primary" href="${lessons[0].url}">Start the first lesson</a>`}
<a class="button" href="playground/">Open the playground</a></p>
</div>
${home.front.showcase && recordings && showcase(guide, recordings)}
</div>
<h2 id="lessons">Lessons</h2>
${lessonList(guide, "")}
<div class="prose">${renderProse(home, recordings, dataUrls(guide, ""))}</div>
</main>`;
  return { url: "", title, summary, kind: "home", main };
}

/** A lesson's comparison, drawn from its recorded runs. @param {Guide} guide @param {Recordings} recordings */
function showcase({ home, lessons }, recordings) {
  const [url, id] = home.front.showcase.split("#");
  const cell = lessons.find((lesson) => lesson.url === url)?.cells.find((other) => other.id === id);
  if (cell?.kind !== "compare") {
    throw new GuideError(
      { path: home.path, line: 1 },
      "showcase must name a comparison, as in lessons/first/#id.",
    );
  }
  const runs = recordings.runs.get(cell) ?? [];
  const longest = Math.max(1, ...runs.flatMap((run) => [run.source_bytes, run.retained_bytes]));
  /** @param {string} kind @param {number} bytes */
  const bar = (kind, bytes) =>
    bytes > 0 &&
    markup`<span class="fill ${kind}" style="width:${(bytes / longest) * 100}%"></span>`;
  const sides = runs.map(
    (run, index) => markup`<div>
<p class="side">${cell.sources[index].label}</p>
<p>Read from the file <b>${size(run.source_bytes)}</b></p>
<div class="track">${run.actions.map((action) => bar("source", action.source_bytes))}</div>
<p>Held in the cache <b>${size(run.retained_bytes)}</b></p>
<div class="track">${bar("memory", run.retained_bytes)}</div>
</div>`,
  );
  return markup`<figure class="showcase">${sides}<figcaption>Recorded from a real run. <a href="${home.front.showcase}">Run it yourself</a></figcaption></figure>`;
}

/** @param {Guide} guide @param {Page} lesson @param {Recordings | null} recordings @returns {Content} */
function lessonPage(guide, lesson, recordings) {
  const { url, front } = lesson;
  const index = guide.lessons.indexOf(lesson);
  /** @param {Page | undefined} page @param {string} rel @param {string} word */
  const turn = (page, rel, word) =>
    page &&
    markup`<a rel="${rel}" href="${rootFrom(url)}${page.url}"><span>${word}</span>${page.front.title}</a>`;
  const main = markup`<div class="columns">
<main id="content" class="prose">
<p class="eyebrow">Lesson ${index + 1} of ${guide.lessons.length}</p>
<h1>${front.title}</h1>
<p class="lead">${front.summary}</p>
${renderProse(lesson, recordings, dataUrls(guide, url))}
<nav class="turn" aria-label="Previous and next">${turn(guide.lessons[index - 1], "prev", "Previous")}${turn(guide.lessons[index + 1], "next", "Next")}</nav>
</main>
<nav class="contents" aria-label="Lessons">${lessonList(guide, url)}</nav>
</div>`;
  return { url, title: front.title, summary: front.summary, kind: "lesson", main };
}

/** @param {Guide} guide @returns {Content} */
function playgroundPage(guide) {
  const url = "playground/";
  const summary =
    "Write any PySpark you like. Variables and caches last from one run to the next, as in a notebook.";
  const orders = Object.entries(ROWS.choices).map(([name, rows]) => [name, `${rows} orders`]);
  const tables = [
    ["kiosko_week.csv", "The week of orders that the large files repeat"],
    ["kiosko_stores.csv", "Stores and their cities"],
    ["kiosko_products.csv", "Products and their costs"],
  ];
  const rows = [...orders, ...tables].map(
    ([name, about]) => markup`
<tr><td><code>${name}</code><br>${about}</td><td><button type="button" data-dataset="${name}" aria-label="Download ${name}">Download</button></td></tr>`,
  );
  const main = markup`<main id="content" class="prose">
<h1>Playground</h1>
<p class="lead">${summary}</p>
<div id="shared-notice" class="banner" role="status"></div>
<div class="widget cell"><larder-cell id="playground"${attributes({ files: dataUrls(guide, url) })}>${pythonBlock(guide.playground)}</larder-cell></div>
<section id="own-file" aria-labelledby="own-file-heading"><h2 id="own-file-heading">Your own file</h2>
<div class="widget"><larder-files for="playground"></larder-files></div></section>
<h2>Built-in files</h2>
<p>Scripts can read these by name. They are made up, and generated as they are read, so nothing is downloaded unless you ask.</p>
<div class="table"><table><thead><tr><th>File</th><th>Copy</th></tr></thead><tbody>${rows}</tbody></table></div>
</main>`;
  return { url, title: "Playground", summary, kind: "playground", main };
}

/** @param {Guide} guide @returns {Content} */
function framedPage(guide) {
  const url = "embed/";
  const main = markup`<main id="content">
<div id="shared-notice" class="banner" role="status"></div>
<larder-cell sandboxed${attributes({ files: dataUrls(guide, url) })}></larder-cell>
</main>`;
  return { url, title: "PySpark cell", summary: guide.home.front.summary, kind: "framed", main };
}
