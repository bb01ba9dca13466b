// Writes the runtime and the service worker into a site's folder.

import { createHash } from "node:crypto";
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join, relative, sep } from "node:path";
import { build } from "esbuild";
import { BUILT_FILES, requireBuiltFiles } from "../runtime/node/built-files.js";
import { BROWSERS } from "./browsers.js";
import { SITE_HEADERS } from "./headers.js";
import { quickenGlue } from "./pyodide-glue.js";

const require = createRequire(import.meta.url);

const SCRIPTS = {
  "worker.js": "../runtime/browser/worker.js",
  "disk-worker.js": "../runtime/browser/disk-worker.js",
  "storage-worker.js": "../runtime/browser/storage-worker.js",
  "compile-worker.js": "../runtime/browser/compile-worker.js",
  "sandbox.js": "sandbox.js",
};

// Scripts are all named .js, since hosts know to compress that.
const COPIES = {
  "pyodide.js": require.resolve("pyodide/pyodide.mjs"),
  "pyodide.wasm": require.resolve("pyodide/pyodide.asm.wasm"),
  "python.zip": join(BUILT_FILES, "python.zip"),
  "engine-threads.js": join(BUILT_FILES, "engine-threads.cjs"),
  "engine-threads.wasm": join(BUILT_FILES, "engine-threads.wasm"),
  "engine-single.js": join(BUILT_FILES, "engine-single.cjs"),
  "engine-single.wasm": join(BUILT_FILES, "engine-single.wasm"),
};

const HOST_FILES = ["service-worker.js", "_headers", ".nojekyll"];

/**
 * @param {string} entry
 * @param {Record<string, string>} [define]
 */
async function bundle(entry, define) {
  const { outputFiles } = await build({
    entryPoints: [join(import.meta.dirname, entry)],
    bundle: true,
    minify: true,
    format: "iife",
    target: BROWSERS,
    write: false,
    define,
  });
  return Buffer.from(outputFiles[0].contents);
}

/** @param {Map<string, Buffer>} files */
function versionOf(files) {
  const hash = createHash("sha256");
  for (const [name, bytes] of files) hash.update(`${name}\0${bytes.length}\0`).update(bytes);
  return hash.digest("hex").slice(0, 12);
}

/**
 * @param {string} site
 * @returns {Promise<string>} The runtime folder, relative to the site and named by its contents.
 */
export async function writeRuntime(site) {
  requireBuiltFiles();
  /** @type {Map<string, Buffer>} */
  const files = new Map();
  const define = { PYODIDE_LOCK_INFO: JSON.stringify(require("pyodide/pyodide-lock.json").info) };
  for (const [name, entry] of Object.entries(SCRIPTS)) files.set(name, await bundle(entry, define));
  for (const [name, path] of Object.entries(COPIES)) files.set(name, await readFile(path));
  const glue = await readFile(require.resolve("pyodide/pyodide.asm.mjs"), "utf8");
  files.set("pyodide-glue.js", Buffer.from(quickenGlue(glue, String(files.get("pyodide.js")))));
  const sizes = Object.fromEntries([...files].map(([name, bytes]) => [name, bytes.length]));
  files.set("sizes.json", Buffer.from(JSON.stringify(sizes)));
  const frameHead = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Larder</title>`;
  files.set("frame.html", Buffer.from(`${frameHead}<script>${await bundle("frame.js")}</script>`));

  const folder = `runtime/${versionOf(files)}/`;
  await mkdir(join(site, folder), { recursive: true });
  for (const [name, bytes] of files) await writeFile(join(site, folder, name), bytes);
  return folder;
}

/**
 * Adds the service worker, which lists every file that is in the site by now, and the files that
 * tell hosts how to serve it.
 * @param {string} site
 */
export async function writeOffline(site) {
  const names = (await readdir(site, { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map((entry) => relative(site, join(entry.parentPath, entry.name)).replaceAll(sep, "/"))
    .filter((name) => !HOST_FILES.includes(name) && !/(^|\/)\./.test(name));
  /** @type {Map<string, Buffer>} */
  const files = new Map();
  for (const name of names.sort()) files.set(name, await readFile(join(site, name)));

  const paths = names.map((name) => name.replace(/(^|\/)index\.html$/, "$1"));
  const listing = JSON.stringify({ version: versionOf(files), paths });
  const script = await bundle("service-worker.js", { LARDER_SITE: listing });
  const headers = Object.entries(SITE_HEADERS).map(([name, value]) => `  ${name}: ${value}\n`);
  await writeFile(join(site, "service-worker.js"), script);
  await writeFile(join(site, "_headers"), `/*\n${headers.join("")}`);
  await writeFile(join(site, ".nojekyll"), "");
}
