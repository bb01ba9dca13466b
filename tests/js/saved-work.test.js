import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Draft } from "../../js/state/draft.js";
import { SavedWork } from "../../js/state/saved-work.js";
import { decodeFragment, encodeFragment } from "../../js/state/share-link.js";

const sample = (name) =>
  readFileSync(new URL(`samples/${name}`, import.meta.url), "utf8").trimEnd();

/** Web Storage with room for `room` items. */
function newStorage(room = Infinity) {
  const items = new Map();
  return {
    items,
    get length() {
      return items.size;
    },
    key: (index) => [...items.keys()][index],
    getItem: (key) => items.get(key) ?? null,
    removeItem: (key) => items.delete(key),
    setItem(key, value) {
      if (!items.has(key) && items.size >= room) throw new Error("QuotaExceededError");
      items.set(key, value);
    },
  };
}

const workIn = (storage, guide = "/") => new SavedWork(() => storage, guide);

test("version 1 of an exported file opens, under the keys of version 1, and exports unchanged", () => {
  const storage = newStorage();
  const work = workIn(storage);
  assert.equal(work.import(sample("saved-work-1.json"), assert.fail), 3);
  assert.equal(
    storage.getItem("larder:/:progress:lessons/traps/#fresh-price"),
    '{"version":1,"passed":true}',
  );
  const draft = new Draft("hello", { work, id: "lessons/traps/#peek" });
  assert.deepEqual([draft.code, draft.outdated], ["print('Bogotá')", false]);
  assert.equal(work.export(), sample("saved-work-1.json"));
  assert.deepEqual(JSON.parse(workIn(storage, "/other/").export()).records, {});
});

test("an import that is damaged, refused or too large changes nothing", () => {
  const storage = newStorage(2);
  const work = workIn(storage);
  work.write("edit", "lessons/traps/#peek", { code: "mine", base: "0" });
  const before = new Map(storage.items);
  const file = sample("saved-work-1.json");
  assert.throws(() => work.import("<html>"), /not saved work/);
  assert.throws(() => work.import(file.replace('"version": 1', '"version": 2')), /newer Larder/);
  assert.throws(() => work.import(file.replace('"passed": true', '"passed": 1')), /damaged/);
  assert.equal(
    work.import(file, () => false),
    0,
  );
  assert.throws(() => work.import(file, () => true), /no room/);
  assert.deepEqual(storage.items, before);
});

test("a draft notices a changed lesson, follows another tab, and keeps an edit that could not be saved", () => {
  const work = workIn(newStorage(1));
  const [first, second] = [0, 1].map(() => new Draft("old", { work, id: "a" }));
  first.edit("mine");
  second.follow(work.keyOf("edit", "a"));
  assert.equal(second.code, "mine");
  assert.equal(new Draft("new", { work, id: "a" }).outdated, true);

  const crowded = new Draft("old", { work, id: "b" });
  crowded.edit("no room");
  crowded.follow(work.keyOf("edit", "b"));
  assert.deepEqual([crowded.code, crowded.unsaved], ["no room", true]);
});

test("version 1 of a share link opens", async () => {
  assert.equal(await decodeFragment(sample("share-link-1.txt")), 'print("Bogotá <b>")\n');
});

test("a link that is cut short, huge or from the future is refused in words", async () => {
  await assert.rejects(decodeFragment(sample("share-link-1.txt").slice(0, -6)), /damaged/);
  await assert.rejects(decodeFragment(await encodeFragment("#".repeat(2e6))), /1 MB/);
  await assert.rejects(decodeFragment("#code=2.AAAA"), /not in a form/);
});
