// Bundles the elements and the stylesheet into a site. Every name but embed.js carries a hash of its contents.

import { writeFile } from "node:fs/promises";
import { join, relative, resolve, sep } from "node:path";
import { build } from "esbuild";
import { BROWSERS } from "../hosting/browsers.js";

const PACKAGE = join(import.meta.dirname, "../..");

/**
 * @param {string} out
 * @param {{ runtimeFolder: string, api: Record<string, string[]> }} settings
 * @returns {Promise<{ script: string, styles: string }>} What the guide's own pages load.
 */
export async function bundle(out, { runtimeFolder, api }) {
  const shared = /** @type {const} */ ({
    absWorkingDir: PACKAGE,
    outdir: resolve(out, "assets"),
    entryNames: "[name]-[hash]",
    bundle: true,
    target: BROWSERS,
    minify: true,
    metafile: true,
    logLevel: "warning",
  });
  const [scripts, styles] = await Promise.all([
    build({
      ...shared,
      entryPoints: ["js/elements/embed.js", "js/elements/site/site.js"],
      format: "esm",
      splitting: true,
      loader: { ".css": "text", ".csv": "text", ".py": "text" },
      define: {
        RUNTIME_FOLDER: JSON.stringify(runtimeFolder),
        PYSPARK_NAMES: JSON.stringify(JSON.stringify(api)),
      },
    }),
    build({ ...shared, entryPoints: ["site/theme/site.css"], loader: { ".woff2": "file" } }),
  ]);
  const outputs = Object.entries({ ...scripts.metafile.outputs, ...styles.metafile.outputs });
  /** @param {string} entry */
  const urlOf = (entry) => {
    const [path] = outputs.find(([, { entryPoint }]) => entryPoint?.endsWith(entry)) ?? [""];
    return relative(out, join(PACKAGE, path)).replaceAll(sep, "/");
  };
  await writeFile(join(out, "embed.js"), `import "./${urlOf("/embed.js")}";\n`);
  return { script: urlOf("/site.js"), styles: urlOf("/site.css") };
}
