// The built site in Chromium, and what the guide's tests do with its pages.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { after } from "node:test";
import { serveFolder } from "../../../js/hosting/server.js";
import { launchChromium } from "./browsers.js";

export const DIST = join(import.meta.dirname, "../../../dist");
const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

/** Serves dist/ under a sub-path until the file's tests are over. */
export async function startGuide() {
  const [server, browser] = await Promise.all([
    serveFolder(DIST, { base: "/guide/" }),
    launchChromium(),
  ]);
  after(() => Promise.all([browser.close(), server.close()]));

  /** Opens a page in a new private window. The test fails if any of the window's pages throws. */
  async function open(t, path, { init, ...options } = {}) {
    const context = await browser.newContext({ serviceWorkers: "block", ...options });
    const errors = [];
    context.on("weberror", (error) => errors.push(error.error().stack));
    context.setDefaultTimeout(60_000);
    t.after(async () => {
      await context.close();
      assert.deepEqual(errors, []);
    });
    if (init) await context.addInitScript(init);
    const page = await context.newPage();
    await page.goto(new URL(path, server.url).href);
    return page;
  }
  return { url: server.url, open };
}

/** Scrolls to an element and waits for its editor. */
export async function reach(page, selector) {
  const element = page.locator(selector).first();
  await element.evaluate((node) => node.scrollIntoView());
  await element.getByRole("textbox").first().waitFor();
  return element;
}

/** Runs an element through its public API, with new code if given. */
export function run(element, code) {
  return element.evaluate(async (node, text) => {
    await customElements.whenDefined(node.localName);
    if (text !== undefined) node.code = text;
    return node.run();
  }, code);
}

export function setCode(element, code) {
  return element.evaluate((node, text) => {
    node.code = text;
  }, code);
}

export const codeOf = (element) => element.evaluate((node) => node.code);

export async function assertAccessible(page) {
  await page.evaluate(AXE);
  const { violations } = await page.evaluate(() =>
    axe.run({ runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"] }),
  );
  assert.deepEqual(
    violations.map(({ id, nodes }) => `${id}: ${nodes[0].target} ${nodes[0].failureSummary}`),
    [],
  );
  assert.ok(
    await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth),
    "The page scrolls sideways.",
  );
}
