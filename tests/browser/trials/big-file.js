// Drops CSV files of more than 2 and 4 GiB on the playground. It needs that much temporary disk.
// Run on request, after ./build.sh: node --test tests/browser/trials/big-file.js

import assert from "node:assert/strict";
import { stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { temporaryFolder } from "../../js/support/runs.js";
import { serve } from "../support/bare-site.js";
import { launchChromiumProfile } from "../support/browsers.js";
import { codeOf, DIST, reach, run } from "../support/guide.js";

const NOTE = "x".repeat(1000);
const ROWS_PER_WRITE = 10_000;

/** Every row has its own number, so an offset that wraps around changes the sum. */
function* numberedRows(rows) {
  yield "n,note\n";
  for (let first = 0; first < rows; first += ROWS_PER_WRITE)
    yield Array.from({ length: ROWS_PER_WRITE }, (_, i) => `${first + i},${NOTE}\n`).join("");
}

async function drop(page, path) {
  const devtools = await page.context().newCDPSession(page);
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await devtools.send("Input.dispatchDragEvent", { type, x: 300, y: 300, data });
}

for (const [gibibytes, rows] of [
  [2, 2_200_000],
  [4, 4_400_000],
]) {
  test(`a file of more than ${gibibytes} GiB is previewed, counted and summed`, async (t) => {
    const path = join(await temporaryFolder(t), "big.csv");
    await writeFile(path, numberedRows(rows));
    const { size } = await stat(path);
    assert.ok(size > gibibytes * 2 ** 30);
    const site = await serve(t, DIST);
    const browser = await launchChromiumProfile();
    t.after(() => browser.close());
    const page = await browser.newPage();
    page.setDefaultTimeout(300_000);
    await page.goto(`${site.url}playground/`);
    const cell = await reach(page, "larder-cell");
    const files = page.locator("larder-files");
    await files.evaluate((node) => node.scrollIntoView());
    await files.getByText("Drop a CSV").waitFor();

    const dropped = performance.now();
    await drop(page, path);
    await files.getByRole("cell", { name: "1", exact: true }).waitFor();
    await files.getByRole("button", { name: "Use in the editor" }).click();
    const previewed = performance.now();
    const { stdout, error } = await run(
      cell,
      `${await codeOf(cell)}\nprint(*df.selectExpr("count(*)", "sum(n)").first())`,
    );
    assert.equal(stdout.trim().split("\n").at(-1), `${rows} ${(rows * (rows - 1)) / 2}`, error);
    const [preview, script] = [previewed - dropped, performance.now() - previewed].map(Math.round);
    t.diagnostic(`${size} bytes: ${preview} ms to preview, ${script} ms to run`);
  });
}
