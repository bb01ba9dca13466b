// Runs every script of the lessons on real PySpark (see PYSPARK_PYTHON) and stores what each printed.

import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { runOnSpark } from "../../js/builder/real-spark.js";
import { tasksOf } from "../../js/builder/scripts.js";
import { readGuide } from "../../js/builder/source.js";

const guide = readGuide(join(import.meta.dirname, "../../site"));
const outcomes = await runOnSpark(guide, tasksOf(guide));
const file = new URL("samples/lessons-on-spark.json", import.meta.url);
await writeFile(file, `${JSON.stringify(outcomes, null, 2)}\n`);
