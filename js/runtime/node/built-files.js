// Where wasm/Makefile leaves the engine and python.zip. The npm package carries this folder.

import { existsSync } from "node:fs";
import { join } from "node:path";

export const BUILT_FILES = join(import.meta.dirname, "../../../build/runtime");

export function requireBuiltFiles() {
  if (existsSync(join(BUILT_FILES, "python.zip"))) return;
  throw new Error("the runtime has not been built. Run ./build.sh in Larder's folder.");
}
