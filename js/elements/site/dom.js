// Finds and makes the plain elements of a guide's page.

/** An element that the page's layout always has. @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} selector @param {ParentNode} [root] */
export const all = (selector, root = document) =>
  /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} textContent
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 */
export const make = (tag, textContent, properties) =>
  Object.assign(document.createElement(tag), { textContent }, properties);
