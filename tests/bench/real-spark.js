// Times steps on real PySpark, in the conda environment that LARDER_SPARK names.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { PRELUDE } from "./pyspark-steps.js";

/** Milliseconds for each, on its second run. */
export function timeOnSpark(folder, stepsList) {
  const script = `${PRELUDE}
import time
answer = list
for steps in json.loads(input()):
    exec(steps["setup"])
    for attempt in range(2):
        exec(steps["reset"])
        started = time.perf_counter()
        exec(steps["step"])
    print((time.perf_counter() - started) * 1000)`;
  const home = process.env.LARDER_SPARK;
  const python = join(home, "bin/python");
  const printed = execFileSync(python, ["-c", script], {
    cwd: folder,
    input: JSON.stringify(stepsList),
    env: {
      ...process.env,
      PYSPARK_PYTHON: python,
      JAVA_HOME: join(home, "lib/jvm"),
      TZ: "UTC",
      SPARK_LOCAL_IP: "127.0.0.1",
    },
    stdio: ["pipe", "pipe", "ignore"],
  });
  return String(printed).trim().split("\n").map(Number);
}
