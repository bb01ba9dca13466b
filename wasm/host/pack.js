// Runs pack.py in Pyodide, whose bytecode it must match, and saves the archive as the given path.

import { readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { loadPyodide } from "pyodide";

const pyodide = await loadPyodide({ env: { PYTHONDONTWRITEBYTECODE: "1", PYTHONHASHSEED: "0" } });
pyodide.mountNodeFS("/sources", dirname(import.meta.dirname));
try {
  pyodide.runPython("import sys; sys.path += ['/sources', '/sources/host']");
  pyodide.runPython(readFileSync(new URL("pack.py", import.meta.url), "utf8"));
  writeFileSync(process.argv[2], pyodide.FS.readFile("/python.zip"));
} catch (error) {
  console.error(String(error));
  process.exitCode = 1;
}
