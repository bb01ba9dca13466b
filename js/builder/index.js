// What the `larder` command needs to start, check and build a guide.

import { existsSync } from "node:fs";
import { cp, readdir } from "node:fs/promises";
import { GuideError } from "./guide-error.js";

export { buildGuide } from "./build.js";
export { checkGuide } from "./check.js";
export { GuideError };

/** Writes a guide of one lesson into a new or empty folder. @param {string} folder */
export async function newGuide(folder) {
  if (existsSync(folder) && (await readdir(folder)).length > 0) {
    throw new GuideError({ path: folder, line: 1 }, "This folder is not empty. Choose a new one.");
  }
  await cp(new URL("starter", import.meta.url), folder, { recursive: true });
}
