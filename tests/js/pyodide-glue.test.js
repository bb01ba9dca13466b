// The edits to Pyodide's glue apply to the installed release, and refuse text that they do not know.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { quickenGlue } from "../../js/hosting/pyodide-glue.js";

const [glue, loader] = ["pyodide.asm.mjs", "pyodide.mjs"].map((name) =>
  readFileSync(new URL(import.meta.resolve(`pyodide/${name}`)), "utf8"),
);

test("the edited glue binds the exports that are used, and no others", () => {
  const edited = quickenGlue(glue, loader);
  const binds = (text, name) => text.includes(`=wasmExports["${name}"]`);
  assert.ok(binds(edited, "malloc"));
  assert.ok(binds(glue, "PyList_Reverse") && !binds(edited, "PyList_Reverse"));
});

test("the build fails if a place to edit is missing, doubled or in another form", () => {
  const changes = [
    ["updateGOT(origExports);", "updateGOT(exports);"],
    ["updateGOT(origExports);", "$&$&"],
    ["if(entry.value==-1){", "if(entry.value===-1){"],
    ["function assignWasmExports(", "function bindExports("],
    ["function assignWasmExports(wasmExports){", "$&prepare();"],
  ];
  for (const [found, changed] of changes) {
    assert.throws(() => quickenGlue(glue.replace(found, changed), loader), /glue has changed/);
  }
});
