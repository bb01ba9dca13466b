// `larder new`, `larder build` and `larder check`.

import { join } from "node:path";
import { buildGuide, checkGuide, newGuide } from "../builder/index.js";

/** @param {string} folder */
export async function start(folder) {
  await newGuide(folder);
  console.log(`Started a guide. Preview it with: larder serve ${folder}`);
  return 0;
}

/**
 * @param {string} source
 * @param {boolean} run
 * @param {string} [out]
 */
export async function build(source, run, out = join(source, "dist")) {
  await buildGuide({ source, out, run });
  console.log(`Built the site in ${out}`);
  return 0;
}

/**
 * @param {string} source
 * @param {boolean} spark
 */
export async function check(source, spark) {
  const { checked, problems } = await checkGuide({ source, spark });
  for (const problem of problems) console.error(problem);
  console.log(`Scripts checked: ${checked}. Problems: ${problems.length}.`);
  return problems.length > 0 ? 1 : 0;
}
