#!/usr/bin/env node
// The `larder` command: reads its arguments and hands over to one of the commands.

import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { messageOf } from "../protocol/channel.js";
import { COMMANDS } from "./commands.js";

const USAGE_STATUS = 2;

/** @param {[string, string][]} rows */
const table = (rows) => rows.map(([term, text]) => `  ${term.padEnd(26)}${text}\n`).join("");

function overview() {
  const rows = table(
    Object.entries(COMMANDS).map(([name, { operand, summary }]) => [`${name} ${operand}`, summary]),
  );
  return `Usage: larder COMMAND\n\n${rows}\nlarder COMMAND --help says more.\n`;
}

/** @param {string} name */
function help(name) {
  const { operand, summary, note, options } = COMMANDS[name];
  const rows = table(
    Object.entries(options).map(([flag, { value, text }]) => [`--${flag} ${value ?? ""}`, text]),
  );
  const usage = `Usage: larder ${name} ${operand}${rows && " [OPTIONS]"}\n`;
  return [usage, `${summary}.\n`, rows, note && `${note}\n`].filter(Boolean).join("\n");
}

/**
 * @param {string} name
 * @param {string[]} args
 */
function parse(name, args) {
  const { operand, options } = COMMANDS[name];
  const types = Object.entries(options).map(([flag, { value }]) => [
    flag,
    { type: value ? "string" : "boolean" },
  ]);
  const { values, positionals } = parseArgs({
    args,
    options: { ...Object.fromEntries(types), help: { type: "boolean", short: "h" } },
    allowPositionals: true,
  });
  const flags = /** @type {Record<string, any>} */ (values);
  const fewest = operand.startsWith("[") ? 0 : 1;
  if (!flags.help && (positionals.length < fewest || positionals.length > 1)) {
    throw new Error(`expected one ${operand.replace(/\W/g, "")}.`);
  }
  return { flags, operand: positionals[0] };
}

/**
 * @param {string[]} args
 * @returns {Promise<number>} The exit status.
 */
async function main([name, ...args]) {
  if (name === "--version") {
    const manifest = readFileSync(new URL("../../package.json", import.meta.url), "utf8");
    console.log(JSON.parse(manifest).version);
    return 0;
  }
  if (["--help", "-h", "help"].includes(name)) {
    process.stdout.write(overview());
    return 0;
  }
  if (!Object.hasOwn(COMMANDS, name)) {
    process.stderr.write((name ? `larder: there is no command "${name}".\n\n` : "") + overview());
    return USAGE_STATUS;
  }
  let parsed;
  try {
    parsed = parse(name, args);
  } catch (error) {
    process.stderr.write(`larder ${name}: ${messageOf(error)}\n\n${help(name)}`);
    return USAGE_STATUS;
  }
  if (!parsed.flags.help) return COMMANDS[name].perform(parsed.operand, parsed.flags);
  process.stdout.write(help(name));
  return 0;
}

// Exiting, as against being killed, removes the temporary files.
process.on("SIGINT", () => process.exit(130));
process.on("SIGTERM", () => process.exit(143));
process.stdout.on("error", () => process.exit(141));

process.exitCode = await main(process.argv.slice(2)).catch((error) => {
  console.error(`larder: ${messageOf(error)}`);
  return 1;
});
