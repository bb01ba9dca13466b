import assert from "node:assert/strict";
import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { buildGuide, checkGuide, newGuide } from "../../js/builder/index.js";
import { temporaryFolder } from "./support/runs.js";

/** The starter guide, with a second lesson. */
async function guideWith(t, lesson) {
  const source = await temporaryFolder(t);
  await newGuide(source);
  await writeFile(join(source, "lessons/02-mine.md"), lesson);
  return { source, out: join(source, "dist") };
}

const fence = (info, body = "pass") => `\`\`\`${info}\n${body}\n\`\`\`\n`;
const lesson = (...parts) => `---\ntitle: Mine\n---\n${parts.join("")}`;

test("the starter guide and the manual's lesson check and build, with figures from real runs", async (t) => {
  const manual = await readFile(new URL("../../docs/writing-lessons.md", import.meta.url), "utf8");
  const guide = await guideWith(
    t,
    manual.match(/````markdown\n(.*?)````/s)[1].replaceAll("\n", "\r\n"),
  );
  assert.deepEqual(await checkGuide(guide), { checked: 8, problems: [] });
  await buildGuide(guide);
  const page = await readFile(join(guide.out, "lessons/mine/index.html"), "utf8");
  assert.match(page, />3,682<\/data> bytes, or about <data[^>]*>1.84 kB</);
  assert.match(page, /<samp>40 40<\/samp>/);
  assert.deepEqual(await readdir(join(guide.out, "data")), ["rainfall.csv"]);
});

const MISTAKES = [
  ["No front matter", /:1: A page starts with "title/],
  [lesson(fence("python cell")), /:4: This cell needs an id/],
  [lesson(fence("python cel id=a")), /:4: "cel" is not a kind of block/],
  [lesson(fence("python cell id=a frsh")), /:4: A cell block has no option "frsh"/],
  [
    lesson(fence("python cell id=a"), fence("python cell id=a")),
    /:7: The id "a" is already in use/,
  ],
  [lesson(fence("python cell id=a needs=b")), /:4: This cell needs "b"/],
  [lesson(fence("python compare id=a")), /:4: A comparison is two/],
  [lesson(fence("python exercise id=a")), /:4: An exercise needs a solution/],
  [lesson(fence("hint")), /:4: A hint must follow an exercise/],
  [lesson(fence("question id=a", "Well?\n- [ ] No")), /:4: A question needs one right answer/],
];

test("an author's mistake is reported at its file and line", async (t) => {
  for (const [text, message] of MISTAKES) {
    const expected = { name: "GuideError", message: new RegExp(`02-mine.md${message.source}`) };
    await assert.rejects(checkGuide(await guideWith(t, text)), expected);
  }
});

test("check reports a failing cell, a failing solution and starting code that passes", async (t) => {
  const exercise = [
    fence("python exercise id=b", "x = 1"),
    fence("python solution", "x = 2"),
    fence("python check", "assert x == 1, 'No.'"),
  ];
  const { problems } = await checkGuide(
    await guideWith(t, lesson(fence("python cell id=a", "pass\n1 / 0"), ...exercise)),
  );
  assert.equal(problems.length, 3);
  assert.match(problems[0], /02-mine.md:6: "a" failed.*ZeroDivisionError/s);
  assert.match(problems[1], /02-mine.md:9: The starting code of "b" already passes/);
  assert.match(problems[2], /02-mine.md:12: The solution of "b" fails its check: No\./);
});

test("recorded output is text, and a failed build leaves the last site in place", async (t) => {
  const cell = fence("python cell id=a", "print('<img src=x>')");
  const guide = await guideWith(t, lesson(cell));
  await buildGuide(guide);
  await writeFile(join(guide.source, "lessons/02-mine.md"), lesson(cell, "\n{{a.bytes}}"));
  await assert.rejects(buildGuide(guide), /02-mine.md:8: \{\{a.bytes\}\} has no "bytes"/);
  assert.match(
    await readFile(join(guide.out, "lessons/mine/index.html"), "utf8"),
    /<samp>&lt;img src=x&gt;/,
  );
});

test("neither new nor build overwrites an author's files", async (t) => {
  const { source } = await guideWith(t, lesson());
  await assert.rejects(newGuide(source), /not empty/);
  await assert.rejects(
    buildGuide({ source, out: join(source, "lessons") }),
    /holds more than a built guide/,
  );
});
