// Dependencies point one way: a folder may use only itself and the folders listed before it.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { test } from "node:test";

const ENGINE = `base column convert tasks csv cache plan functions aggregates eval sql analyzer
  dataframe optimizer physical operators scheduler session entry`.split(/\s+/);
const JS = "protocol runtime client hosting state elements builder cli".split(" ");

/** `uses(path, text)` gives the paths, from the root, that a file depends on. */
function violations(root, order, uses) {
  const layerOf = (path) => order.indexOf(path.split(sep)[0]);
  const paths = readdirSync(root, { recursive: true }).filter((path) => /\.\w+$/.test(path));
  assert.ok(paths.length > order.length);
  return paths.flatMap((path) => {
    if (layerOf(path) < 0) return [`${path} is in no layer`];
    return uses(path, readFileSync(join(root, path), "utf8"))
      .filter((used) => layerOf(used) > layerOf(path))
      .map((used) => `${path} uses ${used}`);
  });
}

const captures = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);

test("the engine's includes follow its layers", () => {
  const includes = (_, text) => captures(text, /^#include "(.+)"/gm);
  assert.deepEqual(violations("wasm/engine", ENGINE, includes), []);
});

test("JavaScript's imports follow its layers", () => {
  const imports = (path, text) =>
    captures(text, /(?:from |import |import\()"(\.[^"]+)"/g).map((target) =>
      relative(".", join(dirname(path), target)),
    );
  assert.deepEqual(violations("js", JS, imports), []);
});
