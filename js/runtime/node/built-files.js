// Where wasm/Makefile leaves the engine and python.zip. The npm package carries this folder.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const BUILT_FILES = fileURLToPath(new URL("../../../build/runtime", import.meta.url));

export function requireBuiltFiles() {
  if (existsSync(join(BUILT_FILES, "python.zip"))) return;
  throw new Error("the runtime has not been built. Run ./build.sh in Larder's folder.");
}
