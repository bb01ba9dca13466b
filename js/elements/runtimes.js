// The runtimes and sessions that a page's elements share, and the files attached to them.

import { createRuntime } from "../client/browser.js";
import { Session } from "../state/session.js";
import { isGuidePage, siteRoot } from "./location.js";

const assets = new URL(RUNTIME_FOLDER, siteRoot);

class PageRuntime {
  /** @type {Set<string>} The names of attached and dropped files. */
  fileNames = new Set();
  /** @type {Map<string, Session>} */
  #sessions = new Map();
  /** @type {Map<string, Promise<void>>} */
  #downloads = new Map();

  /** @param {"page" | "frame" | "sandbox"} place */
  constructor(place) {
    this.runtime = createRuntime({ assets, place });
  }

  /** @param {string} name */
  session(name) {
    const session = this.#sessions.get(name) ?? new Session(this.runtime, `shared-${name}`);
    this.#sessions.set(name, session);
    return session;
  }

  /** @param {string} name @param {Blob} contents @param {Promise<string[] | undefined>} [keptAt] */
  addFile(name, contents, keptAt) {
    this.fileNames.add(name);
    this.runtime.addFile(name, contents, keptAt);
  }

  /** @param {string} name */
  removeFile(name) {
    this.fileNames.delete(name);
    return this.runtime.removeFile(name);
  }

  /**
   * Fetches each file once, and lets scripts read it by the last part of its URL. It also waits for
   * the files of earlier runs, so as not to overtake them.
   * @param {string[]} urls
   */
  async attach(urls) {
    for (const url of urls)
      this.#downloads.set(url, this.#downloads.get(url) ?? this.#download(url));
    const wanted = urls.map((url) => this.#downloads.get(url));
    await Promise.allSettled(this.#downloads.values());
    await Promise.all(wanted);
  }

  /** @param {string} url */
  async #download(url) {
    try {
      const response = await fetch(url);
      if (!response.ok) throw new Error(`the server answered ${response.status}`);
      this.addFile(
        decodeURIComponent(new URL(url).pathname.replace(/.*\//, "")),
        await response.blob(),
      );
    } catch (error) {
      this.#downloads.delete(url);
      throw new Error(
        `Could not fetch ${url}: ${/** @type {Error} */ (error).message}. A file on another site needs CORS headers.`,
      );
    }
  }
}

export const own = new PageRuntime(isGuidePage ? "page" : "frame");

/** For other people's code. It shares no file, variable or storage with the page's own runtime. */
export const sandbox = new PageRuntime("sandbox");
