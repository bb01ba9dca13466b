// Looks at a learner's CSV file, and writes the `spark.read.csv` line that reads it correctly.

import Papa from "papaparse";
import { inspectColumns, isNumber } from "./csv-columns.js";
import { counted } from "./format.js";

/** @typedef {{ line: number, cells: string[] }} Row */
/** @typedef {Record<string, string | boolean>} Options Arguments of `spark.read.csv`. */
/** @typedef {{ header: string[], rows: string[][] }} Sample */
/** @typedef {Sample & { options: Options, code: string, warnings: string[] }} Preview */

const SAMPLE_BYTES = 256 << 10;
const SHOWN_ROWS = 6;
const [QUOTE, BACKSLASH, LINE_FEED, RETURN] = new TextEncoder().encode('"\\\n\r');

/** A name that Spark neither hides nor takes for a pattern. @param {string} name */
export const readableName = (name) =>
  name.replace(/[^\p{L}\p{N}\p{M}._ ()-]/gu, "_").replace(/^[._]+/, "") || "data.csv";

/**
 * @param {string} name
 * @param {Blob} file
 * @param {(sample: Sample) => void} [onSample] Gets the first rows before the whole file is searched.
 * @returns {Promise<Preview>}
 */
export async function previewCsv(name, file, onSample) {
  const text = await file.slice(0, SAMPLE_BYTES).text();
  /** @param {string} warning */
  const unreadable = (warning) => ({
    options: {},
    code: "",
    header: [],
    rows: [],
    warnings: [warning],
  });
  if (text.includes("\0"))
    return unreadable(
      'This is not UTF-8 text. If it is a spreadsheet or UTF-16, save it again as "CSV UTF-8".',
    );

  const { rows, sep, escapeMark, badQuoteLine } = parseSample(text, file.size > SAMPLE_BYTES);
  if (rows.length === 0)
    return unreadable("This file has no rows, or its first row is longer than 256 kB.");
  const width = commonest(rows.map(({ cells }) => cells.length));
  const start = Math.max(
    0,
    rows.findIndex((row) => !isPreamble(row, width)),
  );
  const header = looksLikeHeader(rows[start].cells) ? rows[start].cells : null;
  const body = rows.slice(header ? start + 1 : start);
  const names = header ?? rows[start].cells.map((_, index) => `_c${index}`);
  const preamble = rows.slice(0, start);
  const commented =
    start > 0 && rows.every(({ cells }, index) => cells[0].startsWith("#") === index < start);
  const columns = inspectColumns(
    names,
    body.filter(({ cells }) => cells.length === width),
  );
  const sample = { header: names, rows: body.slice(0, SHOWN_ROWS).map(({ cells }) => cells) };
  onSample?.(sample);

  /** @type {Options} */
  const options = { header: header !== null, inferSchema: true };
  if (sep !== ",") options.sep = sep;
  if (escapeMark === '"') options.escape = escapeMark;
  if (await hasQuotedLineBreak(file, sep, escapeMark)) options.multiLine = true;
  if (commented) options.comment = "#";
  if (
    rows.some(({ cells }) =>
      cells.some((cell) => /^\s/.test(cell) && (isNumber(cell.trim()) || cells === header)),
    )
  ) {
    options.ignoreLeadingWhiteSpace = true;
  }
  if (header?.some((column) => /\S\s+$/.test(column))) options.ignoreTrailingWhiteSpace = true;
  Object.assign(options, columns.options);
  const warnings = [
    ...textWarnings(text, badQuoteLine),
    ...shapeWarnings({ preamble: commented ? [] : preamble, header, body, width }),
    ...columns.warnings,
  ];
  return { ...sample, options, code: readLine(name, options), warnings };
}

/** @param {string} text @param {boolean} isCut The sample ends inside a row. */
function parseSample(text, isCut) {
  const { delimiter } = Papa.parse(text, {
    preview: 200,
    skipEmptyLines: "greedy",
    delimitersToGuess: [",", ";", "\t", "|"],
  }).meta;
  const lines = text.replace(/\r\n?/g, "\n");
  const [doubled, backslash] = ['"', "\\"].map((escapeMark) => {
    const { data, errors } = /** @type {Papa.ParseResult<string[]>} */ (
      Papa.parse(lines, { delimiter, newline: "\n", escapeChar: escapeMark })
    );
    let next = 1;
    const rows = data.slice(0, isCut ? -1 : undefined).map((cells) => {
      const line = next;
      next += cells.join("").split("\n").length;
      return { line, cells };
    });
    const faults = errors.flatMap(({ row = 0 }) => rows[row]?.line ?? []);
    return {
      escapeMark,
      faults,
      rows: rows.filter(({ cells }) => cells.length > 1 || cells[0].trim() !== ""),
    };
  });
  const { rows, escapeMark, faults } =
    backslash.faults.length < doubled.faults.length ? backslash : doubled;
  return { rows, escapeMark, sep: delimiter, badQuoteLine: faults[0] };
}

/** @param {number[]} values */
function commonest(values) {
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0][0];
}

/** A title or a note, which a spreadsheet may have padded to the table's width. @param {Row} row @param {number} width */
function isPreamble({ cells }, width) {
  const filled = cells.filter((cell) => cell.trim() !== "").length;
  return cells[0].startsWith("sep=") || cells.length * 2 <= width || (width > 2 && filled <= 1);
}

/** @param {string[]} cells */
const looksLikeHeader = (cells) =>
  cells
    .filter((cell) => /^[-+]?\d[\d.,:/ T-]*$/.test(cell.trim()))
    .every((cell) => /^(19|20)\d\d$/.test(cell));

/** @param {string} text @param {number | undefined} badQuoteLine */
function* textWarnings(text, badQuoteLine) {
  const garbled = text.slice(0, -1).indexOf("\ufffd");
  if (garbled >= 0) {
    const line = text.slice(0, garbled).split("\n").length;
    yield `Line ${line} is not UTF-8, so some letters will be garbled. Save the file as "CSV UTF-8", or add encoding="ISO-8859-1" if that is what it is.`;
  }
  if (badQuoteLine)
    yield `A quote on line ${badQuoteLine} is out of place or never closed, so rows may run together. Correct it in the file.`;
}

/** @param {{ preamble: Row[], header: string[] | null, body: Row[], width: number }} table */
function* shapeWarnings({ preamble, header, body, width }) {
  if (preamble.length > 0) {
    yield `Line ${preamble[0].line} looks like a title, and Spark will take it for the header. Delete what is above the column names.`;
  }
  const ragged = body.find(({ cells }) => cells.length !== (header?.length ?? width));
  if (ragged) {
    yield `Line ${ragged.line} has ${counted(ragged.cells.length, "value")} instead of ${header?.length ?? width}. Spark pads a short row with nulls and cuts a long one. Correct the file, or add mode="DROPMALFORMED".`;
  }
  const empty = body.find(({ cells }) => cells.every((cell) => cell.trim() === ""));
  if (empty)
    yield `Line ${empty.line} has only separators, and becomes a row of nulls. Drop such rows with .na.drop("all").`;
  const repeated = header && body.find(({ cells }) => cells.join() === header.join());
  if (repeated)
    yield `Line ${repeated.line} repeats the header, which turns every column into text. Delete it.`;
  const total = body
    .slice(-2)
    .find(({ cells }) => /^(grand |sub)?totals?:?$/i.test(cells[0].trim()));
  if (total)
    yield `Line ${total.line} looks like a total, and Spark will count it as one more row. Delete it, or filter it out.`;
  const [first, ...rest] = body;
  const hasNumbers = (/** @type {Row} */ { cells }) => cells.some((cell) => /\d/.test(cell));
  if (header && rest.length > 1 && !hasNumbers(first) && rest.every(hasNumbers)) {
    yield `Line ${first.line} looks like units or a second header, which turns numbers into text. Keep one row of names.`;
  }
}

/**
 * Streams the whole file, since one such row anywhere would silently be read as two.
 * @param {Blob} file
 * @param {string} sep
 * @param {string} escapeMark
 */
async function hasQuotedLineBreak(file, sep, escapeMark) {
  const opensAfter = [sep.charCodeAt(0), LINE_FEED, RETURN];
  const escapeByte = escapeMark === "\\" ? BACKSLASH : -1;
  const reader = file.stream().getReader();
  let [inside, justClosed, previous] = [false, false, LINE_FEED];
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    const bytes = piece.value;
    const from = inside || bytes.includes(QUOTE) ? 0 : bytes.length - 1;
    for (let at = Math.max(from, 0); at < bytes.length; at++) {
      const byte = bytes[at];
      if (inside && (byte === LINE_FEED || byte === RETURN))
        return reader.cancel().then(() => true);
      const escaped = inside && previous === escapeByte;
      /** @type {boolean} */
      const toggles =
        byte === QUOTE && !escaped && (inside || justClosed || opensAfter.includes(previous));
      justClosed = toggles && inside;
      if (toggles) inside = !inside;
      previous = escaped ? 0 : byte;
    }
  }
  return false;
}

/** @param {string} name @param {Options} options */
function readLine(name, options) {
  /** @param {string | boolean} value */
  const literal = (value) => {
    if (typeof value === "boolean") return value ? "True" : "False";
    return value === '"' ? `'"'` : JSON.stringify(value);
  };
  const settings = Object.entries(options).map(([key, value]) => `${key}=${literal(value)}`);
  return `spark.read.csv(${[literal(name), ...settings].join(", ")})`;
}
