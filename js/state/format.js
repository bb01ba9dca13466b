// Numbers and lists as a learner reads them.

const UNITS = ["kB", "MB", "GB", "TB"];

/** A whole number in full: 602,074,847. @param {number} count */
export const exact = (count) => Math.round(count).toLocaleString("en-US");

/** A byte count to three digits, in powers of 1,000: 602 MB. @param {number} bytes */
export function size(bytes) {
  if (Math.abs(bytes) < 1000) return `${bytes} B`;
  const rounded = Number(bytes.toPrecision(3));
  const power = Math.min(Math.floor(Math.log10(Math.abs(rounded)) / 3), UNITS.length);
  return `${Number((rounded / 1000 ** power).toPrecision(3))} ${UNITS[power - 1]}`;
}

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${exact(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} count */
export const times = (count) => ["never", "once", "twice"][count] ?? `${exact(count)} times`;

/** "a, b and c", cut short when there are many. @param {string[]} names */
export function listed(names, most = 6) {
  const shown =
    names.length > most + 1 ? [...names.slice(0, most), `${names.length - most} more`] : names;
  return new Intl.ListFormat("en-GB").format(shown);
}

/** @template Item @param {Iterable<Item>} items @param {(item: Item) => number} amount */
export function sum(items, amount) {
  let total = 0;
  for (const item of items) total += amount(item);
  return total;
}
