// Ways to take a script elsewhere: as a link, in another page, or to real Spark.

import { ROWS } from "./controls.js";
import { withoutMaster } from "./rewrite.js";
import { encodeFragment } from "./share-link.js";

/** @typedef {{ label: string, code: string }} Whole A script with its prerequisites written in. */

/** @param {string} text */
const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
/** @param {string} text */
const quoted = (text) => `"${escaped(text).replaceAll('"', "&quot;")}"`;

/**
 * @param {Whole[]} scripts One, or the two of a comparison.
 * @param {URL} root The site's.
 * @param {string[]} files URLs of the CSV files that the scripts read.
 */
export async function snippetsFor(scripts, root, files) {
  const tag = scripts.length > 1 ? "larder-compare" : "larder-cell";
  const blocks = scripts.map(
    ({ label, code }) =>
      `<pre${label && ` data-label=${quoted(label)}`}>\n${escaped(code)}\n</pre>\n`,
  );
  const attached = files.length > 0 ? ` files=${quoted(files.join(" "))}` : "";
  const loader = `<script type="module" src=${quoted(`${root}embed.js`)}></script>`;
  const snippets = [
    { name: "embed code", text: `${loader}\n<${tag}${attached}>\n${blocks.join("")}</${tag}>` },
  ];
  for (const { label, code } of scripts) {
    const fragment = await encodeFragment(code);
    const side = label && ` (${label})`;
    const frame = `<iframe src=${quoted(`${root}embed/${fragment}`)} title="PySpark cell" width="100%" height="640" style="border:0" loading="lazy"></iframe>`;
    snippets.push(
      { name: `link${side}`, text: `${root}playground/${fragment}` },
      { name: `iframe${side}`, text: frame },
    );
  }
  return snippets;
}

/**
 * The scripts as files for spark-submit, with instructions.
 * @param {Whole[]} scripts
 * @param {string[]} ownFiles Names of attached or dropped files, which the learner has to copy.
 * @returns {Record<string, string>}
 */
export function sparkProject(scripts, ownFiles) {
  const names = scripts.map(({ label }, index) => {
    const words = label.toLowerCase().match(/[a-z\d]+/g) ?? [];
    return scripts.length > 1 ? `${[index + 1, ...words].join("_")}.py` : "script.py";
  });
  /** @param {string} file */
  const isRead = (file) => scripts.some(({ code }) => code.includes(file));
  const generated = Object.keys(ROWS.choices).filter(isRead);
  const copies = ownFiles.filter(isRead);
  /** @param {string} master */
  const submit = (master) =>
    names.map((name) => `    spark-submit --master ${master} ${name}`).join("\n");
  const readme = [
    "# Run on real Spark",
    "You need Python 3.10 or later and Java 17 or 21.",
    "    pip install pyspark==4.1.2",
    generated.length > 0 && `Write the data:\n\n    python make_data.py ${generated.join(" ")}`,
    copies.length > 0 && `Copy these files into this folder: ${copies.join(", ")}`,
    `On a laptop, with the 12 task slots that Larder models:\n\n${submit('"local[12]"')}`,
    `On a cluster, put the data where every worker can read it, and use that path in the script:\n\n${submit("spark://HOST:7077")}`,
    "The answers will be the same. Byte counts depend on the number of cores, and tasks that run at once\nmay spill part of a cache that fits in Larder.",
  ];
  return {
    ...Object.fromEntries(
      scripts.map(({ code }, index) => [names[index], `${withoutMaster(code)}\n`]),
    ),
    "README.md": `${readme.filter(Boolean).join("\n\n")}\n`,
  };
}
