// The npm package, installed outside the checkout from a tarball and from a git URL.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { SPILL, SPILLED, temporaryFolder } from "../js/support/runs.js";

const runIn = (cwd, program, ...args) =>
  execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe" });

async function install(t, source) {
  const folder = await temporaryFolder(t);
  writeFileSync(join(folder, "package.json"), "{}");
  runIn(folder, "npm", "install", "--prefer-offline", "--no-audit", source);
  const program = join(folder, "node_modules/.bin/larder");
  return { folder, program, larder: (...args) => runIn(folder, program, ...args) };
}

function assertRunsAndBuilds({ folder, larder }) {
  writeFileSync(join(folder, "job.py"), SPILL);
  assert.equal(larder("run", "job.py"), SPILLED);
  larder("new", "my-guide");
  larder("build", "my-guide", "--out", "dist");
  for (const name of ["index.html", "embed.js", "service-worker.js", "_headers"]) {
    assert.ok(readdirSync(join(folder, "dist")).includes(name), name);
  }
}

async function startServing(t, { folder, program }, served) {
  const server = spawn(program, ["serve", served, "--port", "0"], { cwd: folder });
  t.after(() => server.kill());
  const lines = createInterface(server.stdout)[Symbol.asyncIterator]();
  const nextLine = async () => (await lines.next()).value;
  const url = /http\S+/.exec(await nextLine())[0];
  await nextLine();
  return { url, nextLine };
}

test("from a tarball, it runs, builds, checks and serves", async (t) => {
  const packed = await temporaryFolder(t);
  runIn(".", "npm", "pack", "--pack-destination", packed);
  const installed = await install(t, join(packed, readdirSync(packed)[0]));
  assertRunsAndBuilds(installed);
  assert.match(installed.larder("check", "my-guide"), /Problems: 0/);

  const built = await fetch((await startServing(t, installed, "dist")).url);
  assert.equal(built.headers.get("Cross-Origin-Embedder-Policy"), "require-corp");

  const preview = await startServing(t, installed, "my-guide");
  writeFileSync(join(installed.folder, "my-guide/index.md"), "A later thought.\n", { flag: "a" });
  assert.match(await preview.nextLine(), /Rebuilt/);
  assert.match(await (await fetch(preview.url)).text(), /A later thought/);
});

test("from a git URL, it builds itself, and then runs and builds", async (t) => {
  const repository = await temporaryFolder(t);
  const git = (...args) => runIn(".", "git", `--git-dir=${repository}`, "--work-tree=.", ...args);
  runIn(repository, "git", "init", "--bare");
  git("add", "--all");
  git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-m", "The files");
  process.env.QUICK = "1"; // spares the minute that shrinking the engine takes
  assertRunsAndBuilds(await install(t, `git+${pathToFileURL(repository)}`));
});
