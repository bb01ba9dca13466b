import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { buildGuide, newGuide } from "../../js/builder/index.js";
import { temporaryFolder } from "../js/support/runs.js";
import { serve } from "./support/bare-site.js";
import { codeOf, reach, run, startGuide } from "./support/guide.js";

const { url, open } = await startGuide();
const LESSON = "lessons/traps/";

async function type(cell, text) {
  await cell.getByRole("textbox").press("ControlOrMeta+End");
  await cell.page().keyboard.insertText(text);
}

test("an edit survives a reload in mid-run, under any anchor, until Reset", async (t) => {
  const page = await open(t, LESSON);
  const cell = await reach(page, "#peek");
  const original = await codeOf(cell);
  await type(cell, "\nwhile True: pass");
  await page.keyboard.press("Shift+Enter");
  await cell.getByRole("button", { name: "Stop" }).waitFor();
  await page.goto(`${url}${LESSON}index.html?from=mail#exercises`);
  assert.equal(await codeOf(await reach(page, "#peek")), `${original}\nwhile True: pass`);
  await cell.getByRole("button", { name: "Reset" }).click();
  await page.reload();
  assert.equal(await codeOf(await reach(page, "#peek")), original);
});

test("two tabs on one lesson keep each other's edits", async (t) => {
  const first = await open(t, LESSON);
  const second = await first.context().newPage();
  await second.goto(first.url());
  await type(await reach(second, "#leak"), "# second");
  await type(await reach(first, "#peek"), "# first");
  await (await reach(second, "#peek")).getByText("# first").waitFor();
  await (await reach(first, "#leak")).getByText("# second").waitFor();
});

test("a full quota is reported, and the edit stays in the editor", async (t) => {
  const page = await open(t, LESSON);
  await page.evaluate(() => {
    for (let length = 1 << 23; length >= 1; length >>= 1) {
      try {
        localStorage.setItem(`filler ${length}`, "x".repeat(length));
      } catch {}
    }
  });
  const cell = await reach(page, "#peek");
  await type(cell, "# mine");
  await cell.getByText("This edit could not be saved").waitFor();
  assert.match(await codeOf(cell), /# mine$/);
});

test("exported work can be imported in another browser", async (t) => {
  const [home, away] = [await open(t, LESSON), await open(t, LESSON)];
  await type(await reach(home, "#peek"), "# mine");
  const [download] = await Promise.all([
    home.waitForEvent("download"),
    home.getByRole("button", { name: "Export" }).click(),
  ]);
  const [chooser] = await Promise.all([
    away.waitForEvent("filechooser"),
    away.getByRole("button", { name: "Import" }).click(),
  ]);
  await Promise.all([away.waitForEvent("load"), chooser.setFiles(await download.path())]);
  assert.match(await codeOf(await reach(away, "#peek")), /# mine$/);
});

test("an update applies on a click and keeps the edit, and then an unvisited page runs offline", async (t) => {
  const source = await temporaryFolder(t);
  const guide = { source, out: join(source, "dist") };
  await newGuide(source);
  await buildGuide(guide);
  const server = await serve(t, guide.out);
  const page = await open(t, `${server.url}lessons/first-steps/`, { serviceWorkers: "allow" });
  await page.getByText("Every lesson now works offline").waitFor();
  const cell = await reach(page, "#look");
  await type(cell, "  # mine");

  const lesson = join(source, "lessons/01-first-steps.md");
  await writeFile(lesson, (await readFile(lesson, "utf8")).replace("rain.show()", "rain.show(1)"));
  await buildGuide(guide);
  await page.reload();
  await Promise.all([
    page.waitForEvent("load"),
    page.getByRole("button", { name: "Update" }).click(),
  ]);
  await (await reach(page, "#look")).getByText("The lesson has changed this code").waitFor();
  assert.equal(await codeOf(cell), "rain.show()  # mine");
  await cell.getByRole("button", { name: "Use the new version" }).click();
  assert.equal(await codeOf(cell), "rain.show(1)");

  await page.getByText("Every lesson now works offline").waitFor();
  await server.close();
  await page.goto(`${server.url}playground/`);
  const { stdout } = await run(
    await reach(page, "larder-cell"),
    "print(len(open('rainfall.csv').readlines()))",
  );
  assert.equal(stdout, "5\n");
});
