import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { checkGuide } from "../../js/builder/index.js";
import { readGuide } from "../../js/builder/source.js";

const source = join(import.meta.dirname, "../../site");

test("every script prints what real Spark did, every solution passes, and no starting code does", async () => {
  // record-lessons.js writes this file.
  const spark = JSON.parse(readFileSync(new URL("samples/lessons-on-spark.json", import.meta.url)));
  const { checked, problems } = await checkGuide({ source, spark });
  assert.deepEqual(problems, []);
  assert.equal(checked, Object.keys(spark).length);
});

test("every lesson has a comparison, a prediction, common mistakes and two exercises with hints", () => {
  for (const { url, cells, fences, tokens } of readGuide(source).lessons) {
    assert.ok(
      cells.some(({ kind }) => kind === "compare"),
      url,
    );
    assert.ok(
      [...fences.values()].some((block) => block?.about),
      url,
    );
    assert.ok(
      tokens.some(({ content }) => content === "Common mistakes"),
      url,
    );
    assert.ok(cells.filter(({ hints }) => hints.length > 1).length >= 2, url);
  }
});
