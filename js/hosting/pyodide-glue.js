// Takes work that Larder never needs out of the start of Pyodide's Emscripten glue.

/** Pairs of text to find and text to put in its place. */
const EDITS = [
  // Gives each of 8,500 exports an address. The linker does the same for any that it is asked for.
  ["updateGOT(origExports);", ""],
  // Compiles a wrapper for each of 274 OpenGL functions, which a worker has no canvas for.
  ["if(entry.value==-1){", "if(entry.value==-1&&!/^(emscripten_)?e?gl[A-Z]/.test(symName)){"],
];

/** A variable for each export, and the function that sets them: over a third of the glue. */
const EXPORT_VARIABLES = /var ([\w,]+);function assignWasmExports\(wasmExports\)\{([^}]+)\}/;
/** All that the function may hold, since any other statement could not safely be dropped. */
const BINDING = /^(\w+=|Module\["\w+"\]=)+wasmExports\["\w+"\](\.value>>>0)?$/;

const CHANGED = "Pyodide's glue has changed, so it cannot be edited.";

/**
 * @param {string} glue The text of pyodide.asm.mjs.
 * @param {string} loader The text of pyodide.mjs, which reads some of the glue's variables.
 */
export function quickenGlue(glue, loader) {
  const edited = EDITS.reduce((text, [found, edit]) => replaceOnce(text, found, edit), glue);
  const [all = "", variables = "", assignments = ""] = edited.match(EXPORT_VARIABLES) ?? [];
  const bindings = assignments.split(";");
  if (!bindings.every((binding) => BINDING.test(binding))) throw new Error(CHANGED);
  const used = new Set((replaceOnce(edited, all, " ") + loader).match(/\w+/g));
  /** @param {string} assignment Such as `_free=Module["_free"]=wasmExports["free"]`. */
  const isUsed = (assignment) =>
    assignment
      .replace(/=wasmExports.*/, "")
      .match(/\w+/g)
      ?.some((name) => name !== "Module" && used.has(name));
  const kept = bindings.filter(isUsed).join(";");
  const named = new Set(kept.match(/\w+/g));
  const declared = variables.split(",").filter((name) => named.has(name) || used.has(name));
  return replaceOnce(
    edited,
    all,
    `var ${declared};function assignWasmExports(wasmExports){${kept}}`,
  );
}

/** @param {string} text @param {string} found @param {string} replacement */
function replaceOnce(text, found, replacement) {
  const parts = text.split(found);
  if (parts.length !== 2) throw new Error(CHANGED);
  return parts.join(replacement);
}
