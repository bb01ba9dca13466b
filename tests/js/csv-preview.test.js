import assert from "node:assert/strict";
import { after, test } from "node:test";
import { createNodeRuntime } from "../../js/client/node.js";
import { previewCsv, readableName } from "../../js/state/csv-preview.js";

const runtime = createNodeRuntime();
after(() => runtime.close());

const preview = (contents) => previewCsv("mine.csv", new Blob([contents]));

const READABLE = {
  "semicolons and a byte order mark": [
    "\ufeffname;n\r\nAna, Sr;1\r\nBo;2\r\n",
    "[('Ana, Sr', 1), ('Bo', 2)]",
  ],
  tabs: ["name\tn\nAna\t1\nBo\t2\n", "[('Ana', 1), ('Bo', 2)]"],
  "doubled quotes": ['name,n\n"5"" pipe, red",1\n', `[('5" pipe, red', 1)]`],
  "backslash escapes": ['name,n\n"say \\"a, b\\" now",1\n', `[('say "a, b" now', 1)]`],
  "a quoted line break": ['name,n\n"two\nlines",1\nBo,2\n', "[('two\\nlines', 1), ('Bo', 2)]"],
  "no header": ["Ana,1\nBo,2\n", "[('Ana', 1), ('Bo', 2)]"],
  "comments above the header": [
    "# exported today\nname,n\nAna,1\nBo,2\n",
    "[('Ana', 1), ('Bo', 2)]",
  ],
  "spaces after the commas": ["name, n\nAna, 1\nBo, 2\n", "[('Ana', 1), ('Bo', 2)]"],
  "a mark for missing values": ["name,n\nAna,NA\nBo,2\n", "[('Ana', None), ('Bo', 2)]"],
  "dates with the day first": ["day,n\n25/03/2026,1\n", "[(datetime.date(2026, 3, 25), 1)]"],
};

for (const [kind, [contents, rows]] of Object.entries(READABLE)) {
  test(`the suggested line reads a file with ${kind}`, async () => {
    const { code, warnings } = await preview(contents);
    assert.deepEqual(warnings, []);
    await runtime.addFile("mine.csv", new Blob([contents]));
    const start =
      "from pyspark.sql import SparkSession\nspark = SparkSession.builder.getOrCreate()";
    const { stdout, error } = await runtime.run({
      code: `${start}\nprint([tuple(row) for row in ${code}.collect()])`,
    });
    assert.deepEqual([stdout.trim(), error], [rows, null]);
  });
}

const TROUBLED = {
  "a title": ["Sales report,,\nname,n,m\nAna,1,2\nBo,3,4\n", /Line 1 looks like a title/],
  "decimal commas": ["name;price\nAna;1,5\nBo;2,25\n", /"price" has 1,5 on line 2.*decimal commas/],
  "ambiguous dates": ["day,n\n01/02/2026,1\n03/04/2026,2\n", /day or the month first/],
  "Latin-1 text": [Buffer.from("city,n\nLima,1\nBogotá,2\n", "latin1"), /Line 3 is not UTF-8/],
  "UTF-16 text": [Buffer.from("city,n\nLima,1\n", "utf16le"), /not UTF-8 text/],
  "a ragged row": ["a,b\n1,2\n3,4,5\n6,7\n", /Line 3 has 3 values instead of 2/],
  "an unclosed quote": ['a,b\n1,2\n3,"x\n6,7\n', /quote on line 3/],
  "a null mark that is also a word": ["country,n\nNA,1\nPE,NA\n", /"country" has NA on line 2/],
  "leading zeros": ["zip,n\n01234,1\n", /leading zero/],
  "a row of units": ["a,b\nkg,m\n1,2\n3,4\n", /Line 2 looks like units/],
  nothing: ["", /no rows/],
};

for (const [kind, [contents, warning]] of Object.entries(TROUBLED)) {
  test(`the preview names the cause in a file with ${kind}`, async () => {
    assert.match((await preview(contents)).warnings.join("\n"), warning);
  });
}

test("a quoted line break is found far beyond the sample, and an inch mark is not taken for one", async () => {
  const filler = `name,n\n${'5" pipe,1\n'.repeat(60_000)}`;
  assert.equal((await preview(filler)).options.multiLine, undefined);
  assert.equal((await preview(`${filler}"two\nlines",2\n`)).options.multiLine, true);
});

test("a file's name is neither hidden nor a pattern to Spark", () => {
  assert.equal(readableName("_año [1]*.csv"), "año _1__.csv");
});
