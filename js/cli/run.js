// `larder run`: the script's output goes to stdout, and all else to stderr.

import { readFileSync } from "node:fs";
import { createNodeRuntime } from "../client/node.js";
import { MalformedTally } from "../state/malformed.js";

/** @param {string} file */
function readScript(file) {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file));
  } catch (error) {
    const { code, message } = /** @type {NodeJS.ErrnoException} */ (error);
    throw new Error(`cannot read ${file}: ${code === "ENOENT" ? "no such file" : message}`);
  }
}

/** @param {import("../protocol/types.js").EngineEvent} event */
function describeMalformed({ path, nulled, dropped, fileLine, column, text }) {
  const where = column ? `line ${fileLine}, column ${column}` : `line ${fileLine}`;
  return (
    `Larder: ${path} had malformed data (values made null: ${nulled}, rows dropped: ${dropped}). ` +
    `The first is at ${where}: ${JSON.stringify(text)}\n`
  );
}

/**
 * @param {string} file
 * @param {number} [threads]
 */
export async function runScript(file, threads) {
  const code = readScript(file);
  const runtime = createNodeRuntime({ folder: process.cwd(), threads, outputLimit: Infinity });
  const malformed = new MalformedTally();
  const { error } = await runtime.run({
    code,
    name: file,
    keepOutput: false,
    onOutput: (text, stream) => process[stream].write(text),
    onEvents(events) {
      for (const event of events) {
        if (event.type === "malformed") malformed.add(event);
      }
    },
  });
  runtime.close();
  for (const report of malformed.values()) process.stderr.write(describeMalformed(report));
  if (error === null) return 0;
  console.error(error.trimEnd());
  return 1;
}
