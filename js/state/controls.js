// Drop-down controls that stand for a piece of a script's text, so that every choice is a visible edit.

/**
 * @typedef {object} Control
 * @property {string} label
 * @property {RegExp} pattern Matches the text that the control stands for.
 * @property {Record<string, string>} choices From that text to its label.
 * @property {boolean} shared A comparison sets it in both scripts at once.
 */

export const FULL_FILE = "kiosko_orders_at_scale.csv";
export const SMALLER_FILE = "kiosko_orders_1m.csv";

/** @type {Control} */
export const ROWS = {
  label: "Rows",
  pattern: /kiosko_orders_(?:100k|1m|at_scale)\.csv/g,
  choices: {
    "kiosko_orders_100k.csv": "100 thousand",
    [SMALLER_FILE]: "1 million",
    [FULL_FILE]: "10 million",
  },
  shared: true,
};

const LEVELS = ["MEMORY_AND_DISK_DESER", "MEMORY_AND_DISK", "MEMORY_ONLY", "DISK_ONLY"];
const FRACTIONS = ["0.007", "0.02", "0.04", "0.08", "0.15", "0.6"];

/** @type {Control[]} */
const CONTROLS = [
  ROWS,
  {
    label: "Memory fraction",
    pattern: /(?<=["']spark\.memory\.fraction["'],\s*["']?)\d*\.\d+/g,
    choices: Object.fromEntries(FRACTIONS.map((fraction) => [fraction, fraction])),
    shared: true,
  },
  {
    label: "Level",
    pattern: /(?<=StorageLevel\.)[A-Z][A-Z_0-9]+/g,
    choices: Object.fromEntries(LEVELS.map((level) => [level, level])),
    shared: false,
  },
];

/**
 * The controls that apply to some code. One whose text appears with two values has no single state.
 * @param {string} code
 */
export function controlsIn(code) {
  return CONTROLS.flatMap((control) => {
    const [value, ...others] = new Set(code.match(control.pattern));
    return value && others.length === 0 ? [{ control, value }] : [];
  });
}

/** @param {string} code @param {Control} control @param {string} value */
export const choose = (code, control, value) => code.replace(control.pattern, () => value);
