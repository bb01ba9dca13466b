// The learner's own files: kept across visits and tabs, and out of reach of other people's code.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { encodeFragment } from "../../js/state/share-link.js";
import { temporaryFolder } from "../js/support/runs.js";
import { serve } from "./support/bare-site.js";
import { launchChromiumProfile, launchFirefox } from "./support/browsers.js";
import { assertAccessible, DIST } from "./support/guide.js";

const SAMPLE = "tests/js/samples/kept-file-1";
const FOLDER = "larder-files/%2Fguide%2F";

const browser = await launchChromiumProfile({ serviceWorkers: "block" });
after(() => browser.close());

/** The playground's address, at an origin that has stored nothing. */
async function newPlayground(t) {
  return `${(await serve(t, DIST, { base: "/guide/", offline: false })).url}playground/`;
}

async function open(t, url, init) {
  const page = await browser.newPage();
  t.after(() => page.close());
  if (init) await page.addInitScript(init);
  await page.goto(url);
  return page;
}

// These steps work in Playwright and Puppeteer alike.

const drop = (page, name, line, repeats = 1) =>
  page.evaluate(
    async ([name, line, repeats]) => {
      await document.querySelector("larder-files").panel();
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([line.repeat(repeats)], name));
      dispatchEvent(Object.assign(new Event("drop"), { dataTransfer }));
    },
    [name, line, repeats],
  );

const shows = (page, text) =>
  page.waitForFunction(
    (text) => document.querySelector("larder-files").shadowRoot.textContent.includes(text),
    ...(page.context ? [text, { polling: 50 }] : [{ polling: 50 }, text]),
  );

async function printed(page, code) {
  const { stdout, error } = await page.evaluate(async (code) => {
    await customElements.whenDefined("larder-cell");
    return Object.assign(document.querySelector("larder-cell"), { code }).run();
  }, code);
  return error ?? stdout.trim();
}

const total = (page, name) =>
  printed(
    page,
    `from pyspark.sql import SparkSession
print(SparkSession.builder.getOrCreate().read.csv("${name}", "n INT").groupBy().sum().first()[0])`,
  );

/** The sizes of all files in the origin's private file system, but for records. */
const storedSizes = (page) =>
  page.evaluate(async () => {
    const sizes = async (entry) => {
      if (entry.kind === "file")
        return entry.name === "record.json" ? [] : [(await entry.getFile()).size];
      return (await Promise.all((await Array.fromAsync(entry.values())).map(sizes))).flat();
    };
    // An entry may go while it is being listed.
    const list = async () => sizes(await navigator.storage.getDirectory()).catch(list);
    return (await list()).sort();
  });

async function assertStored(page, sizes) {
  for (let tries = 0; tries < 100 && String(await storedSizes(page)) !== String(sizes); tries++)
    await new Promise((resolve) => setTimeout(resolve, 100));
  assert.deepEqual(await storedSizes(page), sizes);
}

const store = (page, files) =>
  page.evaluate(async (files) => {
    for (const [path, text] of Object.entries(files)) {
      const names = path.split("/");
      let folder = await navigator.storage.getDirectory();
      for (const name of names.slice(0, -1))
        folder = await folder.getDirectoryHandle(name, { create: true });
      const file = await folder.getFileHandle(names.at(-1), { create: true });
      await new Blob([text]).stream().pipeTo(await file.createWritable());
    }
  }, files);

test("a file is kept once, and two tabs read, replace and remove it in peace", async (t) => {
  const url = await newPlayground(t);
  const first = await open(t, url);
  await drop(first, "mine.csv", "123\n", 5_000_000);
  assert.equal(await total(first, "mine.csv"), "615000000");
  await shows(first, "20 MB, kept in this browser");
  await assertStored(first, [20e6]);

  const second = await open(t, url);
  assert.equal(await total(second, "mine.csv"), "615000000");
  await assertAccessible(second);
  await drop(second, "mine.csv", "7\n");
  await shows(first, "Another tab has removed or replaced this file");
  assert.equal(await total(first, "mine.csv"), "615000000");
  await first.getByRole("button", { name: "Remove mine.csv" }).click();
  await assertStored(first, [2]);
  assert.match(await total(first, "mine.csv"), /PATH_NOT_FOUND/);

  await second.reload();
  assert.equal(await total(second, "mine.csv"), "7");
  await second.getByRole("button", { name: "Remove mine.csv" }).click();
  await assertStored(second, []);
});

test("a file of version 1 opens; an unfinished copy goes, and a later version's stays", async (t) => {
  const url = await newPlayground(t);
  const page = await open(t, new URL("..", url).href);
  const [id] = readdirSync(SAMPLE);
  const sample = (name) => readFileSync(join(SAMPLE, id, name), "utf8");
  await store(page, {
    [`${FOLDER}/${id}/contents`]: sample("contents"),
    [`${FOLDER}/${id}/record.json`]: sample("record.json"),
    [`${FOLDER}/unfinished/contents`]: "1",
    [`${FOLDER}/later/contents`]: "22",
    [`${FOLDER}/later/record.json`]: '{"version":2,"name":"later.csv"}',
  });
  await page.goto(url);
  await page.getByRole("button", { name: "Preview pluviómetro (2).csv" }).click();
  await page.getByRole("button", { name: "Use in the editor" }).click();
  const { stdout } = await page.locator("larder-cell").evaluate((cell) => cell.run());
  assert.match(stdout, /\|Málaga\| +0\.5\|/);
  await page.getByRole("button", { name: "More" }).click();
  await page.getByText("carries only the code, so it will not find pluviómetro (2).csv").waitFor();
  assert.equal(await page.getByText("later.csv").count(), 0);
  await assertStored(page, [2, 41]);
});

test("a file that cannot be kept says so, is read all the same, and loses no earlier one", async (t) => {
  const url = await newPlayground(t);
  const page = await open(t, url);
  await drop(page, "mine.csv", "7\n");
  await shows(page, "kept in this browser");
  const devtools = await browser.newCDPSession(page);
  const { origin } = new URL(url);
  await devtools.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1 });
  await drop(page, "mine.csv", "1\n", 1_000_000);
  await shows(page, "has no room for it. Scripts here can read it until you reload, which brings");
  assert.equal(await total(page, "mine.csv"), "1000000");
  await page.reload();
  assert.equal(await total(page, "mine.csv"), "7");

  const blocked = await open(t, url, () => {
    navigator.storage.getDirectory = () => Promise.reject(new DOMException("", "SecurityError"));
  });
  await drop(blocked, "other.csv", "5\n");
  await shows(blocked, "does not let this page store it");
  assert.equal(await total(blocked, "other.csv"), "5");
});

test("code from a share link or an embed can neither read nor change a kept file", async (t) => {
  const url = await newPlayground(t);
  const page = await open(t, url);
  await drop(page, "mine.csv", "7\n");
  await shows(page, "kept in this browser");
  const asking = `import js, os
print([folder for folder, _, names in os.walk("/work") if "mine.csv" in names])
print(js.origin, hasattr(js.navigator, "storage"), hasattr(js.navigator, "locks"))
open("mine.csv", "w").write("8")`;
  const assertContained = async (other) =>
    assert.equal(await printed(other, asking), "[]\nnull False False");
  const linked = await open(t, url + (await encodeFragment("pass")));
  await linked.getByText("This code came from a link").waitFor();
  await assertContained(linked);

  // Another port is the same site, so the runtime's frame there has the guide's own storage.
  const folder = await temporaryFolder(t);
  const loader = `<script type="module" src="${new URL("../embed.js", url)}"></script>`;
  writeFileSync(join(folder, "index.html"), `${loader}<larder-cell></larder-cell>`);
  await assertContained(await open(t, (await serve(t, folder, { headers: false })).url));

  await page.reload();
  assert.equal(await total(page, "mine.csv"), "7");
});

test("in Firefox, which gives a file's handle to one tab, two tabs read a kept file", async (t) => {
  const firefox = await launchFirefox();
  t.after(() => firefox.close());
  const url = await newPlayground(t);
  const first = await firefox.newPage();
  await first.goto(url);
  await drop(first, "mine.csv", "123\n", 1000);
  await shows(first, "kept in this browser");
  assert.equal(await total(first, "mine.csv"), "123000");
  const second = await firefox.newPage();
  await second.goto(url);
  assert.equal(await total(second, "mine.csv"), "123000");
});
