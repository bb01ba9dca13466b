// The commands and their help. Each loads its code only when chosen, so that `run` starts quickly.

/**
 * @typedef {object} Command
 * @property {string} operand In brackets if it is optional.
 * @property {string} summary
 * @property {string} [note]
 * @property {Record<string, { value?: string, text: string }>} options
 * @property {(operand: string, flags: Record<string, any>) => Promise<number>} perform
 */

const OWN_RIGHTS = "Scripts run with your own rights, so use only those that you trust.";
const guide = () => import("./guide.js");

/**
 * @param {Record<string, any>} flags
 * @param {string} name
 * @param {number} largest
 */
function wholeNumber(flags, name, largest) {
  const text = flags[name];
  if (text === undefined) return undefined;
  if (/^\d+$/.test(text) && Number(text) <= largest) return Number(text);
  throw new Error(`--${name} takes a whole number from 0 to ${largest}, not "${text}".`);
}

/** @type {Record<string, Command>} */
export const COMMANDS = {
  run: {
    operand: "FILE",
    summary: "Run a PySpark script",
    note: `The Kiosko files are found by bare name.\n${OWN_RIGHTS}`,
    options: {
      threads: { value: "N", text: "Pool threads (default: one per core); 0 uses none" },
    },
    perform: async (file, flags) =>
      (await import("./run.js")).runScript(file, wholeNumber(flags, "threads", 64)),
  },
  new: {
    operand: "DIR",
    summary: "Start a guide in a new or empty folder",
    options: {},
    perform: async (folder) => (await guide()).start(folder),
  },
  serve: {
    operand: "DIR",
    summary: "Preview a guide, rebuilding it as it changes, or serve a built site",
    note: OWN_RIGHTS,
    options: { port: { value: "N", text: "Port on 127.0.0.1 (default: 8000, or any free one)" } },
    perform: async (folder, flags) =>
      (await import("./serve.js")).serve(folder, wholeNumber(flags, "port", 65535)),
  },
  build: {
    operand: "DIR",
    summary: "Make a static site from a guide",
    note: OWN_RIGHTS,
    options: {
      out: { value: "DIR", text: "Where to write it (default: dist in the guide)" },
      "no-run": { text: "Leave out recorded output and figures, for a quick look" },
    },
    perform: async (folder, flags) => (await guide()).build(folder, !flags["no-run"], flags.out),
  },
  check: {
    operand: "DIR",
    summary: "Run every cell and exercise of a guide",
    note: OWN_RIGHTS,
    options: { spark: { text: "Run them on real PySpark too, and report each difference" } },
    perform: async (folder, flags) => (await guide()).check(folder, Boolean(flags.spark)),
  },
  dataset: {
    operand: "[NAME]",
    summary: "Write a Kiosko file, or all of them",
    note: "A file that is already there is left as it is.",
    options: { out: { value: "DIR", text: "Where to write (default: the current folder)" } },
    perform: async (name, flags) =>
      (await import("./dataset.js")).writeDatasets(name, flags.out ?? "."),
  },
};
