// The lesson on spill in WebKit, and then twenty reloads and twenty Restarts.
// Run on request, after ./build.sh: node --test tests/browser/trials/webkit.js

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { serve } from "../support/bare-site.js";
import { DIST } from "../support/guide.js";
import { openWebKit } from "../support/webkit.js";

const ROUNDS = Number(process.env.LARDER_ROUNDS ?? 20);
const COUNT = `from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
print(spark.read.csv("kiosko_orders_100k.csv", header=True).cache().count())`;

/** WebKitGTK leaves shared memory off, where Safari has it in isolated pages. */
const SETUPS = [
  { name: "as it is shipped", settings: {}, spills: false },
  { name: "with shared memory", settings: { JSC_useSharedArrayBuffer: "1" }, spills: true },
];

/** Runs in the page. */
async function runCell(id, code) {
  await customElements.whenDefined("larder-cell");
  const cell = document.getElementById(id) ?? document.querySelector("larder-cell");
  if (code) cell.code = code;
  const { stdout, error } = await cell.run();
  await new Promise((resolve) => setTimeout(resolve, 200));
  const notices = [...cell.shadowRoot.querySelectorAll(".notice")];
  return { stdout, failure: error, notices: notices.map((node) => node.textContent).join() };
}

/** Runs in the page. */
function pressRestart() {
  const buttons = document.querySelector("larder-cell").shadowRoot.querySelectorAll("button");
  [...buttons].find((button) => button.textContent === "Restart").click();
}

function residentMegabytes({ processGroup }) {
  const sizes = execFileSync("ps", ["-o", "rss=", "-g", processGroup], { encoding: "utf8" });
  return Math.round(sizes.split("\n").reduce((sum, size) => sum + Number(size), 0) / 1024);
}

for (const { name, settings, spills } of SETUPS) {
  test(`WebKit ${name}`, async (t) => {
    const { url } = await serve(t, DIST);
    const tab = await openWebKit(t, settings);
    t.diagnostic(`version ${tab.version}`);

    await t.test(spills ? "spills" : "recomputes, and says so", async () => {
      await tab.goto(`${url}lessons/storage-levels/`);
      const { stdout, failure, notices } = await tab.evaluate(runCell, "spill");
      assert.match(stdout, /^2653750.0\n1000000\n/, failure);
      assert.equal(stdout.includes("12 of 12 partitions, in memory and disk"), spills, stdout);
      assert.equal(notices.includes("recomputed instead"), !spills, notices);
    });

    for (const [what, again] of [
      ["reloads", () => tab.reload()],
      ["Restarts", () => tab.evaluate(pressRestart)],
    ]) {
      await t.test(`runs after each of ${ROUNDS} ${what}`, async (t) => {
        await tab.goto(`${url}playground/`);
        const sizes = [];
        for (let round = 0; round <= ROUNDS; round++) {
          if (round > 0) await again();
          const { stdout, failure } = await tab.evaluate(runCell, "", COUNT);
          assert.equal(stdout, "100000\n", `Round ${round}: ${failure}`);
          sizes.push(residentMegabytes(tab));
        }
        t.diagnostic(`resident MB: ${sizes.join(" ")}`);
      });
    }
  });
}
