// HTML templates in which every value is text unless it is itself markup.

import MarkdownIt from "markdown-it";

const { escapeHtml } = new MarkdownIt().utils;

export class Markup {
  /** @param {string} text HTML that is already safe. */
  constructor(text) {
    this.text = text;
  }

  toString() {
    return this.text;
  }
}

/** @param {TemplateStringsArray} parts @param {...unknown} values */
export function markup(parts, ...values) {
  return new Markup(String.raw({ raw: parts }, ...values.map(toHtml)));
}

/** Attributes, without those that are false or empty. @param {Record<string, string | boolean>} values */
export function attributes(values) {
  const present = Object.entries(values).filter(([, value]) => value);
  return present.map(([name, value]) =>
    value === true ? markup` ${name}` : markup` ${name}="${value}"`,
  );
}

/** @param {unknown} value @returns {string} */
function toHtml(value) {
  if (value instanceof Markup) return value.text;
  if (Array.isArray(value)) return value.map(toHtml).join("");
  return value === false ? "" : escapeHtml(String(value ?? ""));
}
