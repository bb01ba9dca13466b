// Starts the machine's own browsers. LARDER_CHROMIUM and LARDER_FIREFOX override the search.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

function findProgram(setting, names) {
  const folders = process.env.PATH.split(delimiter);
  const candidates = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = process.env[setting] ?? candidates.find(existsSync);
  if (!found) throw new Error(`${names[0]} is not on PATH. Install it, or set ${setting}.`);
  return found;
}

const chromiumPath = () =>
  findProgram("LARDER_CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]);

/** A Playwright browser. Its contexts are private windows, where other sites' frames get no storage. */
export const launchChromium = (args = []) =>
  chromium.launch({ executablePath: chromiumPath(), args: ["--disable-quic", ...args] });

/** A Playwright context with a fresh profile on disk, as an ordinary window has. */
export const launchChromiumProfile = (options = {}) =>
  chromium.launchPersistentContext("", {
    executablePath: chromiumPath(),
    // Replaces Playwright's list, which turns off the storage that other sites' frames get.
    args: ["--disable-quic", "--disable-features=Translate"],
    ...options,
  });

/** A Puppeteer browser, because Playwright drives only its own build of Firefox. */
export async function launchFirefox() {
  const { launch } = await import("puppeteer-core");
  const executablePath = findProgram("LARDER_FIREFOX", ["firefox", "firefox-esr"]);
  return launch({ browser: "firefox", executablePath });
}
