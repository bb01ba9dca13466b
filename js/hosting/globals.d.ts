// Values that the bundler substitutes.

/** Paths are relative to the site, and a page's is its folder. */
declare const LARDER_SITE: { version: string; paths: string[] };

declare const PYODIDE_LOCK_INFO: object;
