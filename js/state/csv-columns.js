// Finds columns that Spark would read otherwise than their author meant: dates, numbers and missing values.

/** @import { Options, Row } from "./csv-preview.js" */

/** @typedef {{ name: string, values: { line: number, text: string }[] }} Column Without its empty values. */
/** @typedef {{ options?: Options, warning?: string }} Advice */

const MISSING = /^(NA|N\/A|n\/a|#N\/A|NULL|null|None|nil|\\N|-|–|\?)$/;
const LOCAL_DATE = /^(\d{1,2})([/.-])(\d{1,2})\2(\d{4}|\d\d)(?: (\d{1,2}:\d\d)(:\d\d)?( [AP]M)?)?$/;
const OTHER_DATE =
  /^(\d{4}[/.]\d\d?[/.]\d\d?|\d\d?[ -]\p{L}{3,9}\.?[ -]\d{2,4}|\p{L}{3,9}\.? \d\d?,? \d{4})\b/u;
const DECORATED_NUMBER = /^[-−(]?\p{Sc}?\s?[-−]?\d[\d.,'’\s]*(%|\p{Sc}|\)|-)?$/u;

/** @param {string} text */
export const isNumber = (text) =>
  /^([-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?|NaN|-?Inf(inity)?)$/.test(text);

/** @param {string[]} names @param {Row[]} rows */
export function inspectColumns(names, rows) {
  /** @type {Options} */
  const options = {};
  /** @type {string[]} */
  const warnings = [];
  /** @type {{ name: string, line: number, text: string }[]} Marks of a missing value among words. */
  const textMarks = [];
  for (const [index, name] of names.entries()) {
    const all = rows
      .map(({ line, cells }) => ({ line, text: cells[index]?.trim() ?? "" }))
      .filter(({ text }) => text);
    const column = { name, values: all.filter(({ text }) => !MISSING.test(text)) };
    if (column.values.length === 0) continue;
    if (!holdsFigures(column))
      textMarks.push(
        ...all.filter(({ text }) => MISSING.test(text)).map((mark) => ({ name, ...mark })),
      );
    for (const advice of [
      adviseOnMissing(column, all),
      adviseOnDates(column),
      adviseOnNumbers(column),
    ]) {
      const clash = Object.entries(advice.options ?? {}).find(
        ([key, value]) => (options[key] ?? value) !== value,
      );
      if (clash)
        warnings.push(
          `"${name}" needs ${clash[0]}="${clash[1]}", but another column needs another. It stays text; convert it after reading.`,
        );
      else Object.assign(options, advice.options);
      if (advice.warning) warnings.push(advice.warning);
    }
  }
  const word = textMarks.find(({ text }) => text === options.nullValue);
  if (word)
    warnings.push(
      `${example(word, word)}, which nullValue turns into null too. If it is a real value there, remove that option.`,
    );
  return { options, warnings };
}

/** @param {Column} column */
const holdsFigures = ({ values }) => values.every(({ text }) => /^[-+.]?\d/.test(text));

/** @param {{ name: string }} column @param {Column["values"][number]} value */
const example = ({ name }, { line, text }) => `"${name}" has ${text} on line ${line}`;

/** @param {Column} column @param {Column["values"]} all @returns {Advice} */
function adviseOnMissing(column, all) {
  const marks = all.filter(({ text }) => MISSING.test(text));
  if (marks.length === 0 || !holdsFigures(column)) return {};
  const other = marks.find(({ text }) => text !== marks[0].text);
  const warning =
    other &&
    `${example(column, other)}, and Spark takes only one mark for a missing value. It stays text; use try_cast.`;
  return { options: { nullValue: marks[0].text }, warning };
}

/** @param {Column} column @returns {Advice} */
function adviseOnDates(column) {
  const { values } = column;
  const dates = values
    .flatMap(({ text }) => [text.match(LOCAL_DATE) ?? []])
    .filter((parts) => parts.length > 0);
  const stray = values.find(({ text }) => OTHER_DATE.test(text) || LOCAL_DATE.test(text));
  const asText = {
    warning:
      stray &&
      `${example(column, stray)}, which Spark reads as text. Convert it with F.to_date and a pattern.`,
  };
  const tails = new Set(
    dates.map(([, , mark, , year, time, seconds, half]) =>
      [mark, year.length, !time, !seconds, !half].join(),
    ),
  );
  if (dates.length < values.length || tails.size > 1 || dates[0][4]?.length === 2) return asText;

  const [, , mark, , , time, seconds, half] = dates[0];
  const clock = time ? ` ${half ? "h" : "H"}:mm${seconds ? ":ss" : ""}${half ? " a" : ""}` : "";
  const key = time ? "timestampFormat" : "dateFormat";
  const [dayFirst, monthFirst] = [`d${mark}M`, `M${mark}d`].map(
    (order) => `${order}${mark}yyyy${clock}`,
  );
  const [firstIsDay, secondIsDay] = [1, 3].map((part) =>
    dates.some((parts) => Number(parts[part]) > 12),
  );
  if (firstIsDay && secondIsDay) return asText;
  if (firstIsDay || secondIsDay) return { options: { [key]: firstIsDay ? dayFirst : monthFirst } };
  return {
    warning: `${example(column, values[0])}, which could have the day or the month first, so it stays text. Add ${key}="${dayFirst}" or ${key}="${monthFirst}".`,
  };
}

/** @param {Column} column @returns {Advice} */
function adviseOnNumbers(column) {
  const { values } = column;
  const odd = values.filter(({ text }) => !isNumber(text));
  if (odd.length === 0) {
    const padded = values.find(({ text }) => /^0\d/.test(text));
    if (padded)
      return {
        warning: `${example(column, padded)}, and will lose its leading zero. If it is a code, give a schema that makes it a STRING.`,
      };
    if (!values.every(({ text }) => /^-?[1-9]\d{0,2}(\.\d{3})?$/.test(text))) return {};
    const dotted = values.find(({ text }) => text.includes("."));
    return {
      warning:
        dotted &&
        `${example(column, dotted)}, which Spark reads as a fraction. If the dot marks thousands, read it as a STRING and remove the dot.`,
    };
  }
  const [first] = odd;
  if (
    odd.every(
      ({ text }) => DECORATED_NUMBER.test(text) && !LOCAL_DATE.test(text) && !OTHER_DATE.test(text),
    )
  ) {
    const isDecimalComma = odd.some(({ text }) => /,(\d\d?|\d{4,})\D*$/.test(text));
    const fix = isDecimalComma
      ? "Spark does not read decimal commas, so it stays text. Swap the comma for a dot with F.regexp_replace, then cast."
      : "Spark reads a number with separators or symbols as text. Remove them with F.regexp_replace, then cast.";
    return { warning: `${example(column, first)}. ${fix}` };
  }
  const mostlyNumbers = odd.length * 4 <= values.length;
  return mostlyNumbers
    ? {
        warning: `${example(column, first)}, so the whole column stays text. Correct it, or use try_cast.`,
      }
    : {};
}
