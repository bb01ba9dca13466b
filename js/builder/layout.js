// The frame around every page: head, header and footer.

import { markup } from "./markup.js";

/** @import { Markup } from "./markup.js" */
/** @import { Guide } from "./source.js" */

/** @typedef {{ guide: Guide, script: string, styles: string }} Site Paths are from the site's root. */
/** @typedef {{ url: string, title: string, summary?: string, kind: string, main: Markup }} Content */

/** The way from a page to the site's root. @param {string} url */
export const rootFrom = (url) => "../".repeat(url.split("/").length - 1) || "./";

/** @param {Site} site @param {Content} content */
export function documentOf({ guide, script, styles }, { url, title, summary, kind, main }) {
  const root = rootFrom(url);
  const framed = kind === "framed";
  return markup`<!doctype html>
<html lang="${guide.home.front.language ?? "en"}" data-larder-guide>
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>${title === guide.name ? title : `${title} · ${guide.name}`}</title>
<meta name="description" content="${summary}">
<link rel="icon" href="${root}icons/icon.svg">
<link rel="apple-touch-icon" href="${root}icons/icon-192.png">
<link rel="manifest" href="${root}manifest.webmanifest">
<link rel="stylesheet" href="${root}${styles}">
<script type="module" src="${root}${script}"></script>
</head>
<body class="${kind}">
${!framed && header(guide, root, url)}
${main}
${!framed && footer(root)}
</body>
</html>
`.text;
}

/** @param {Guide} guide @param {string} root @param {string} url */
function header(guide, root, url) {
  return markup`<a class="skip" href="#content">Skip to content</a>
<header class="masthead">
<a class="brand" href="${root}"><img src="${root}icons/icon.svg" alt="" width="28" height="28">${guide.name}</a>
<p id="runtime-status"></p>
<nav aria-label="Site">
<a href="${root}#lessons">Lessons</a>
<a href="${root}playground/" aria-current="${url === "playground/" ? "page" : "false"}">Playground</a>
</nav>
</header>
<div id="update" class="banner" role="status"></div>`;
}

/** @param {string} root */
function footer(root) {
  return markup`<footer class="colophon">
<p>Your edits and progress stay in this browser.
<button type="button" id="export-work">Export</button>
<button type="button" id="import-work">Import</button>
<span id="work-status" role="status"></span></p>
<p id="offline-status"></p>
<p>Runs on Larder, an independent engine that follows Apache Spark 4.1. <a href="${root}credits.txt">Credits and licences</a></p>
</footer>`;
}

/** @param {Guide} guide */
export function manifestOf(guide) {
  const icons = [192, 512].map((side) => ({
    src: `icons/icon-${side}.png`,
    sizes: `${side}x${side}`,
    type: "image/png",
  }));
  const colours = { background_color: "#fbf8f1", theme_color: "#1d6a4f" };
  const { name, home } = guide;
  return JSON.stringify(
    {
      name,
      description: home.front.summary,
      start_url: "./",
      scope: "./",
      display: "standalone",
      ...colours,
      icons,
    },
    null,
    2,
  );
}
