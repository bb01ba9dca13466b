// Where the page is in relation to the guide, and so where its saved work goes.

import { SavedWork } from "../state/saved-work.js";

/** Bundles are written one folder below the site's root. */
export const siteRoot = new URL("../", import.meta.url);

export const isGuidePage = document.documentElement.hasAttribute("data-larder-guide");

/** Tells apart the saved work of guides that share an origin. */
export const guideName = isGuidePage ? siteRoot.pathname : "embedded";

export const savedWork = new SavedWork(() => localStorage, guideName);

/** The same whatever the query string or anchor. @param {string} elementId */
export function savedId(elementId) {
  const path = location.pathname.replace(/index\.html$/, "");
  return `${isGuidePage ? path.slice(siteRoot.pathname.length) : path}#${elementId}`;
}
