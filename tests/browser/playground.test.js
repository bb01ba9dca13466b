import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { strFromU8, unzipSync } from "fflate";
import { assertAccessible, codeOf, reach, run, setCode, startGuide } from "./support/guide.js";

const { open } = await startGuide();
const START = "from pyspark.sql import SparkSession\nspark = SparkSession.builder.getOrCreate()\n";

async function playground(t, options) {
  const page = await open(t, "playground/", options);
  return { page, cell: await reach(page, "larder-cell") };
}

async function downloaded(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), button.click()]);
  return readFile(await download.path());
}

test("the first script runs, with evidence, a comparison and the REST answer", async (t) => {
  const { page, cell } = await playground(t);
  assert.match((await run(cell)).stdout, /\| +S01\|1016250.0\|/);
  await cell.getByRole("button", { name: "Jobs" }).click();
  await cell.getByText("As the REST API gives it").click();
  await cell.getByText('"stageId": 0').waitFor();
  await cell.getByRole("button", { name: "Compare without the cache" }).click();
  await cell.getByText("Cache audit: With cache").waitFor();
  assert.deepEqual(await cell.locator(".totals dd").allTextContents(), [
    "120 MB",
    "0 B",
    "60.2 MB",
    "0 B",
  ]);
  await assertAccessible(page);
});

test("an error is marked on its line and keeps the session; Stop and Restart work", async (t) => {
  const { cell } = await playground(t);
  const { error } = await run(cell, `${START}kept = spark.range(5).cache()\nkept.select("nope")`);
  assert.match(error, /UNRESOLVED_COLUMN/);
  assert.match(await cell.locator(".marked.bad").textContent(), /nope/);
  const endless = run(cell, "print('looping', flush=True)\nwhile True: pass");
  await cell.locator(".output").getByText("looping").waitFor();
  await cell.getByRole("button", { name: "Stop" }).click();
  assert.notEqual((await endless).error, null);
  assert.deepEqual(await run(cell, "print(kept.count())"), { stdout: "5\n", error: null });
  await cell.getByRole("button", { name: "Restart" }).click();
  assert.match((await run(cell)).error, /NameError/);
});

test("the editor completes the API and column names", async (t) => {
  const { page, cell } = await playground(t);
  await cell.getByRole("textbox").press("ControlOrMeta+End");
  await page.keyboard.type("\nsales.unper");
  await cell.getByRole("option", { name: "unpersist" }).click();
  await page.keyboard.type('("unit_p');
  await cell.getByRole("option", { name: /unit_price/ }).click();
  assert.match(await codeOf(cell), /sales\.unpersist\("unit_price"\)$/);
});

test("a dropped file is previewed and read, with its names and values shown as text", async (t) => {
  const { page, cell } = await playground(t);
  const files = page.locator("larder-files");
  await files.evaluate((node) => node.scrollIntoView());
  await files.getByText("Drop a CSV").waitFor();
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(['<b>name</b>;n\n"<img src=x>; ""hi""";1\nBo;many\n'], "mine.csv"));
    return transfer;
  });
  await cell.getByRole("textbox").dispatchEvent("drop", { dataTransfer });
  await files.getByRole("cell", { name: '<img src=x>; "hi"' }).waitFor();
  await files.getByRole("button", { name: "Use in the editor" }).click();
  assert.match((await run(cell)).stdout, /\|<img src=x>; "hi"\|/);
  await run(
    cell,
    `spark.read.csv("mine.csv", sep=";", escape='"', header=True, schema="name STRING, n INT").show()`,
  );
  await cell.getByText(/turned 1 value into null.*line 3, column n: many/).waitFor();
  assert.equal(await page.locator("main img").count(), 0);
  await assertAccessible(page);
});

test("written files, built-in files and the project for real Spark can be downloaded", async (t) => {
  const { page, cell } = await playground(t);
  await run(
    cell,
    `${START.replace(".getOr", '.master("local[*]").getOr')}with open("note.txt", "w") as f: f.write("kiosko_orders_100k.csv")`,
  );
  await cell.getByText("Download 1 written file").click();
  assert.equal(
    String(await downloaded(page, cell.getByRole("button", { name: "note.txt" }))),
    "kiosko_orders_100k.csv",
  );
  assert.equal(
    (await downloaded(page, page.getByRole("button", { name: "Download kiosko_orders_100k.csv" })))
      .length,
    5_813_172,
  );

  await cell.getByRole("button", { name: "More" }).click();
  const zip = unzipSync(
    await downloaded(page, cell.getByRole("button", { name: "Run on real Spark" })),
  );
  assert.ok(strFromU8(zip["larder-spark/script.py"]).startsWith(START));
  assert.match(
    strFromU8(zip["larder-spark/README.md"]),
    /make_data.py kiosko_orders_100k.csv.*spark-submit/s,
  );
  assert.ok(zip["larder-spark/make_data.py"] && zip["larder-spark/kiosko_week.csv"]);
});

test("a share link opens sandboxed, waits for a press, and leaves the learner's draft alone", async (t) => {
  const { page, cell } = await playground(t);
  const shared = "print('shared')";
  await setCode(cell, shared);
  await cell.getByRole("button", { name: "More" }).click();
  const link = await cell.getByLabel("link", { exact: true }).inputValue();
  await setCode(cell, "draft = 1");

  await page.goto(link);
  await page.getByText("This code came from a link").waitFor();
  assert.equal(await codeOf(cell), shared);
  assert.equal(await page.locator("iframe").count(), 0);
  assert.deepEqual(await run(cell), { stdout: "shared\n", error: null });
  assert.equal(await page.frames()[1].evaluate(() => origin), "null");
  await run(cell, "edited = True");
  await page.getByRole("link", { name: "Open your own playground" }).click();
  await page.getByRole("heading", { name: "Your own file" }).waitFor();
  assert.equal(await codeOf(await reach(page, "larder-cell")), "draft = 1");
});
