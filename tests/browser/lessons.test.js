import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { readGuide } from "../../js/builder/source.js";
import { assertAccessible, codeOf, reach, run, setCode, startGuide } from "./support/guide.js";

const { url, open } = await startGuide();
const { lessons } = readGuide(join(import.meta.dirname, "../../site"));
const PHONE_IN_THE_DARK = { viewport: { width: 375, height: 700 }, colorScheme: "dark" };

/** The table under a comparison's charts: for each script, each row's byte counts. */
function figuresOf(compare) {
  const table = compare.getByRole("group", { name: "Exact figures" }).locator("tbody");
  return table.evaluateAll((sides) =>
    sides.map((side) =>
      [...side.rows].slice(1).map((row) =>
        [...row.cells]
          .slice(1)
          .map((cell) => cell.textContent)
          .join(" "),
      ),
    ),
  );
}

test("when caching helps: the full file, with Spark's figures in the charts", async (t) => {
  const compare = await reach(await open(t, "lessons/when-caching-helps/"), "larder-compare");
  for (const { stdout, error } of await run(compare))
    assert.deepEqual([stdout.split("\n")[0], error], ["26537500.0", null]);
  const [scan, hit] = ["602,074,847 0 0 0 0", "0 433,833,928 0 433,833,928 0"];
  assert.deepEqual(await figuresOf(compare), [
    [scan, scan, scan, "1,806,224,541 0 0 0 0"],
    [
      "602,074,847 433,833,928 0 433,833,928 0",
      hit,
      hit,
      "602,074,847 1,301,501,784 0 433,833,928 0",
    ],
  ]);
  const widths = await compare
    .locator(".reads .fill")
    .evaluateAll((bars) => bars.map((bar) => Math.round(Number.parseFloat(bar.style.width))));
  assert.deepEqual(widths, [58, 58, 58, 58, 42, 42, 42]);
  assert.equal(await compare.locator(".marked.good").getAttribute("data-mark"), "Saved 1.2 GB");
});

test("when caching only costs: the same reading, and memory left behind", async (t) => {
  const compare = await reach(await open(t, "lessons/when-caching-only-costs/"), "larder-compare");
  assert.deepEqual(await run(compare), Array(2).fill({ stdout: "975000.0\n", error: null }));
  assert.deepEqual(
    (await figuresOf(compare)).map(([query]) => query),
    ["602,074,847 0 0 0 0", "602,074,847 20,589,232 0 20,589,232 0"],
  );
  await compare.getByText("Never reused").waitFor();
});

for (const [index, lesson] of lessons.entries()) {
  const device = index % 2 === 0 ? PHONE_IN_THE_DARK : {};
  test(`a learner completes ${lesson.url}, which is accessible before and after`, async (t) => {
    const page = await open(t, lesson.url, device);
    await assertAccessible(page);
    for (const answer of await page.locator(".question [data-right] button").all())
      await answer.click();
    for (const { kind, id, solution } of lesson.cells.filter(({ kind }) => kind !== "setup")) {
      const element = await reach(page, `#${id}`);
      if (kind === "compare")
        await element.getByRole("combobox", { name: "Rows" }).selectOption("1 million");
      if (solution) await setCode(element, solution.code);
      await element.getByRole("button", { name: /^Run/ }).click();
      await element.getByText(solution ? "Passed." : "Finished", { exact: true }).waitFor();
      if (kind === "compare")
        await element
          .getByRole("button", { name: ["Blocks", "Columns", "Plan", "Jobs"][index % 4] })
          .click();
    }
    assert.equal(await page.locator(".question:not([data-result=right])").count(), 0);
    await page.locator(".contents [aria-current].done").waitFor();
    await assertAccessible(page);
  });
}

test("a lesson can be completed with the keyboard alone", async (t) => {
  const [lesson] = lessons;
  const page = await open(t, lesson.url);
  const { keyboard } = page;
  async function tabTo(locator) {
    for (let presses = 0; presses < 150; presses++) {
      if (await locator.evaluateAll(([node]) => node?.matches(":focus"))) return;
      await keyboard.press("Tab");
      await page.evaluate(() => new Promise(requestAnimationFrame));
    }
    assert.fail(`Tab never reached ${locator}.`);
  }
  await tabTo(page.locator(".question [data-right] button"));
  await keyboard.press("Enter");
  await tabTo(page.locator("#recipe").getByRole("textbox"));
  await keyboard.press("Shift+Enter");
  await page.locator(".question[data-result=right]").waitFor();

  for (const { id, solution } of lesson.cells.filter((cell) => cell.solution)) {
    const exercise = page.locator(`#${id}`);
    await tabTo(exercise.getByRole("textbox"));
    await keyboard.press("Shift+Enter");
    await exercise.getByText("Not yet.").waitFor();
    await keyboard.press("ControlOrMeta+A");
    await keyboard.insertText(`${solution.code}\nif True:\npass`);
    await keyboard.press("Tab");
    assert.match(await codeOf(exercise), /\n {4}pass$/);
    await keyboard.press("Escape");
    await tabTo(exercise.getByRole("button", { name: "Run and check" }));
    await keyboard.press("Enter");
    await exercise.getByText("Passed.", { exact: true }).waitFor();
  }
  await page.locator(".contents [aria-current].done").waitFor();
});

test("hints come one at a time, and the solution on request", async (t) => {
  const exercise = await reach(await open(t, "lessons/capstone/"), "#budget");
  const shown = () =>
    exercise.locator("[slot]:visible").evaluateAll((parts) => parts.map((part) => part.slot));
  assert.deepEqual(await shown(), []);
  await exercise.getByRole("button", { name: "Hint" }).click();
  assert.deepEqual(await shown(), ["hint-1"]);
  await exercise.getByRole("button", { name: "Next hint" }).click();
  await exercise.getByRole("button", { name: "Solution" }).click();
  assert.deepEqual(await shown(), ["hint-1", "hint-2", "solution"]);
});

test("a small device that saves data reads a lesson in under 100 KB, and is offered fewer rows", async (t) => {
  const init = () =>
    Object.defineProperties(navigator, {
      connection: { value: { saveData: true } },
      deviceMemory: { value: 2 },
    });
  const page = await open(t, "lessons/when-caching-helps/", { ...PHONE_IN_THE_DARK, init });
  const fetched = () =>
    page.evaluate(() => [
      location.href,
      ...performance.getEntriesByType("resource").map(({ name }) => name),
    ]);
  await page.waitForLoadState("networkidle");
  const needed = await fetched();
  const bodies = await Promise.all(
    needed.map(async (name) => gzipSync(await (await fetch(name)).arrayBuffer())),
  );
  assert.ok(Buffer.concat(bodies).length < 100_000);

  const compare = await reach(page, "larder-compare");
  await compare.getByRole("button", { name: "Use 1 million rows" }).click();
  assert.equal(
    await compare.getByRole("textbox").filter({ hasText: "kiosko_orders_1m.csv" }).count(),
    2,
  );
  assert.deepEqual(
    (await fetched()).filter((name) => name.includes("/runtime/") || !name.startsWith(url)),
    [],
  );
});

test("the home page is accessible, in light and dark", async (t) => {
  for (const device of [{}, PHONE_IN_THE_DARK]) await assertAccessible(await open(t, "", device));
});
