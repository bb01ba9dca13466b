// Builds a guide into a static site that works from any host and any base path.

import { existsSync } from "node:fs";
import { cp, mkdir, mkdtempDisposable, readdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join, resolve, sep } from "node:path";
import { writeOffline, writeRuntime } from "../hosting/site-files.js";
import { bundle } from "./bundle.js";
import { GuideError } from "./guide-error.js";
import { documentOf, manifestOf } from "./layout.js";
import { pagesOf } from "./pages.js";
import { recordGuide } from "./record.js";
import { readGuide } from "./source.js";

/** @import { Guide } from "./source.js" */

const PACKAGE = new URL("../../", import.meta.url);

/**
 * Replaces `out` only once the whole site has been built.
 * @param {object} options
 * @param {string} options.source
 * @param {string} options.out
 * @param {boolean} [options.run] False leaves out recorded output and figures, for a quick look.
 */
export async function buildGuide({ source, out, run = true }) {
  const guide = readGuide(source);
  await requireReplaceable(out, source);
  await using staging = await mkdtempDisposable(join(tmpdir(), "larder-site-"));
  const site = join(staging.path, "site");
  await mkdir(site);
  await writeSite(guide, site, run);
  if (existsSync(join(source, "images")))
    await cp(join(source, "images"), join(site, "images"), { recursive: true });
  await writeOffline(site);
  await rm(out, { recursive: true, force: true });
  await cp(site, out, { recursive: true });
}

/** @param {string} out @param {string} source */
async function requireReplaceable(out, source) {
  const entries = existsSync(out) ? await readdir(out) : [];
  const isSite =
    ["embed.js", "playground", "runtime"].every((name) => entries.includes(name)) &&
    !entries.includes(".git");
  const holdsSource = (resolve(source) + sep).startsWith(resolve(out) + sep);
  if (entries.length === 0 || (isSite && !holdsSource)) return;
  throw new GuideError(
    { path: out, line: 1 },
    "Building replaces this folder, and it holds more than a built guide. Choose another.",
  );
}

/** @param {Guide} guide @param {string} out @param {boolean} run */
async function writeSite(guide, out, run) {
  const runtimeFolder = await writeRuntime(out);
  const recordings = run ? await recordGuide(guide, runtimeFolder) : null;
  const assets = await bundle(out, { runtimeFolder, api: recordings?.api ?? {} });
  for (const page of pagesOf(guide, recordings)) {
    await mkdir(join(out, page.url), { recursive: true });
    await writeFile(join(out, page.url, "index.html"), documentOf({ guide, ...assets }, page));
  }
  await writeFile(join(out, "manifest.webmanifest"), manifestOf(guide));
  await cp(new URL("site/theme/icons", PACKAGE), join(out, "icons"), { recursive: true });
  await cp(new URL("CREDITS.md", PACKAGE), join(out, "credits.txt"));
  for (const path of guide.dataFiles)
    await cp(path, join(out, "data", basename(path)), { dereference: true });
}
